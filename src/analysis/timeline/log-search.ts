import type { DaemonEvent, EventKind, Mark } from "../../model/event.js";
import type { LogRecords, Span } from "../../model/records.js";
import type { Evidence } from "../../model/report.js";
import { firstPassing, sortByTime } from "../../util/collections.js";
import { SECOND } from "../../util/duration.js";
import { rowsWhere } from "../../util/rows.js";
import { SIGNS, saySessionEvent } from "../../wording/evidence.js";
import { cite, FOREVER } from "./stretch.js";

const PREAMBLE = 5 * SECOND;
const ANY_EVENT: EventKind[] = ["start", "kick", "exit"];

/** Looks up a log's signs of life around an instant. Every search is in (after, before]. */
export class LogSearch {
  private readonly activity: Mark[];
  private readonly dated: Mark[];
  /** The shutdowns and adoptions that counted live sessions. */
  private readonly headCounts: Mark[];
  private readonly rowsByKinds = new Map<string, Int32Array>();

  constructor(readonly log: LogRecords) {
    const ends = (spans: Span[]) => sortByTime(spans.flatMap(({ first, last }) => [first, last]));
    this.activity = ends(log.activity);
    this.dated = ends(log.dated);
    this.headCounts = log.daemonEvents.filter(
      (event) => ("alive" in event && event.alive) || ("respawned" in event && event.respawned),
    );
  }

  get firstLine(): Mark | undefined {
    return this.dated[0];
  }

  get lastLine(): Mark | undefined {
    return this.dated.at(-1);
  }

  lastLineBefore({ at, file, line }: Mark): Mark | undefined {
    for (let index = firstPassing(this.dated, (mark) => mark.at > at) - 1; index >= 0; index--) {
      const mark = this.dated[index];
      if (mark && (mark.file === file ? mark.line < line : mark.at < at)) return mark;
    }
    return undefined;
  }

  firstActivity(after: number, before = FOREVER): Evidence | undefined {
    const mark = this.activity[firstPassing(this.activity, ({ at }) => at > after)];
    const event = this.firstEvent(ANY_EVENT, after, Math.min(before, mark?.at ?? before));
    return event ?? (mark && mark.at <= before ? cite(mark, SIGNS.activity) : undefined);
  }

  lastActivity(before: number, after = -FOREVER): Evidence | undefined {
    const mark = this.activity[firstPassing(this.activity, ({ at }) => at > before) - 1];
    const event = this.lastEvent(ANY_EVENT, Math.max(after, (mark?.at ?? after) - 1), before);
    return event ?? (mark && mark.at > after ? cite(mark, SIGNS.activity) : undefined);
  }

  firstEvent(kinds: EventKind[], after: number, before = FOREVER, ids?: Set<string>): Evidence | undefined {
    return this.findEvent(kinds, after, before, ids, 1);
  }

  lastEvent(kinds: EventKind[], after: number, before: number, ids?: Set<string>): Evidence | undefined {
    return this.findEvent(kinds, after, before, ids, -1);
  }

  /** The first line that shows a session to be alive. An exit does not: it can be the late news of a death. */
  firstProofOfLife(after: number): Evidence | undefined {
    const count = this.headCounts[firstPassing(this.headCounts, ({ at }) => at > after)];
    return this.firstEvent(["start", "kick"], after, count?.at) ?? (count && cite(count, SIGNS.headCount));
  }

  /** By the order of the lines, since whole seconds do not tell it. */
  nextStart(row: number): Evidence | undefined {
    const starts = this.rowsOf(["start"]);
    const start = starts[firstPassing(starts, (other) => other > row)];
    return start === undefined ? undefined : this.citeRow(start);
  }

  /** The last line that the daemon before this one can have written. A new one says a few things before it is up. */
  lastLineOfPredecessor(start: DaemonEvent): Mark | undefined {
    const { events } = this.log;
    const line = this.lastLineBefore(start);
    if (!line || line.at < start.at - PREAMBLE) return line;
    const earlier = this.dated[firstPassing(this.dated, ({ at }) => at >= start.at - PREAMBLE) - 1];
    let row = start.row - 1;
    while (row >= 0 && ["hint", "label"].includes(events.rule(row).kind)) row--;
    const event = row < 0 ? undefined : { at: events.time(row), file: events.file(row), line: events.line(row) };
    return event && (!earlier || event.at >= earlier.at) ? event : earlier;
  }

  citeRow(row: number): Evidence {
    const { events } = this.log;
    const says = saySessionEvent(events.rule(row).kind, events.id(events.session(row)));
    return { file: events.file(row), line: events.line(row), at: events.time(row), says };
  }

  private findEvent(kinds: EventKind[], after: number, before: number, ids: Set<string> | undefined, step: 1 | -1) {
    const { events } = this.log;
    const rows = this.rowsOf(kinds);
    const [start = 0, end = 0] = [after, before].map((at) => firstPassing(rows, (row) => events.time(row) > at));
    for (let place = step > 0 ? start : end - 1; place >= start && place < end; place += step) {
      const row = rows[place] ?? 0;
      if (!ids || ids.has(events.id(events.session(row)))) return this.citeRow(row);
    }
    return undefined;
  }

  private rowsOf(kinds: EventKind[]): Int32Array {
    const { events } = this.log;
    let rows = this.rowsByKinds.get(kinds.join());
    if (!rows) {
      rows = rowsWhere(events.length, (row) => kinds.includes(events.rule(row).kind));
      this.rowsByKinds.set(kinds.join(), rows);
    }
    return rows;
  }
}
