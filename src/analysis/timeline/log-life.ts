import type { EventKind } from "../../model/event.js";
import { FILE, LINE, SESSION } from "../../model/event-table.js";
import type { LogRecords, Mark, Records, Span } from "../../model/records.js";
import type { Evidence } from "../../model/report.js";
import { firstPassing, sortByTime } from "../../util/collections.js";
import { shownId } from "../sessions/census.js";
import { cite } from "./stretch.js";

const SAYINGS: Partial<Record<EventKind, string>> = { start: "started", exit: "exited", kick: "was kicked" };

/** Looks up a log's signs of life around an instant. Every search is in (after, before]. */
export class LogLife {
  private readonly activity: Mark[];
  private readonly dated: Mark[];
  /** The shutdowns and adoptions that counted live sessions. */
  private readonly headCounts: Mark[];
  private readonly rowsByKinds = new Map<string, number[]>();

  constructor(
    readonly log: LogRecords,
    private readonly records: Records,
  ) {
    const ends = (spans: Span[]) => sortByTime(spans.flatMap(({ first, last }) => [first, last]));
    this.activity = ends(log.activity);
    this.dated = ends(log.dated);
    this.headCounts = log.fleetEvents.filter(
      ({ kind, number, detail }) =>
        (kind === "daemon-stop" && number > 0) || (kind === "adopt" && number + Number(detail) > 0),
    );
  }

  get lastLine(): Mark | undefined {
    return this.dated.at(-1);
  }

  lastLineBefore({ at, file, line }: Mark): Mark | undefined {
    const end = firstPassing(this.dated, (mark) => mark.at > at);
    for (let index = end - 1; index >= 0; index--) {
      const mark = this.dated[index] as Mark;
      if (mark.file === file ? mark.line < line : mark.at < at) return mark;
    }
    return undefined;
  }

  firstActivity(after: number, before = Number.POSITIVE_INFINITY): Evidence | undefined {
    const mark = this.activity[firstPassing(this.activity, ({ at }) => at > after)];
    const event = this.firstEvent(["start", "kick", "exit"], after, Math.min(before, mark?.at ?? before));
    return event ?? (mark && mark.at <= before ? cite(mark, "activity") : undefined);
  }

  lastActivity(after: number, before: number): Evidence | undefined {
    const mark = this.activity[firstPassing(this.activity, ({ at }) => at > before) - 1];
    const event = this.lastEvent(["start", "kick", "exit"], Math.max(after, (mark?.at ?? after) - 1), before);
    return event ?? (mark && mark.at > after ? cite(mark, "activity") : undefined);
  }

  firstEvent(kinds: EventKind[], after: number, before: number, sessions?: Set<string>): Evidence | undefined {
    const rows = this.rowsOf(kinds);
    const end = this.placeAfter(rows, before);
    for (let place = this.placeAfter(rows, after); place < end; place++) {
      if (this.concerns(rows[place] as number, sessions)) return this.citeEvent(rows[place] as number);
    }
    return undefined;
  }

  lastEvent(kinds: EventKind[], after: number, before: number, sessions?: Set<string>): Evidence | undefined {
    const rows = this.rowsOf(kinds);
    const start = this.placeAfter(rows, after);
    for (let place = this.placeAfter(rows, before) - 1; place >= start; place--) {
      if (this.concerns(rows[place] as number, sessions)) return this.citeEvent(rows[place] as number);
    }
    return undefined;
  }

  /** The first line that shows a session to be alive. An exit does not: it can be the late news of a death. */
  firstProofOfLife(after: number): Evidence | undefined {
    const count = this.headCounts[firstPassing(this.headCounts, ({ at }) => at > after)];
    return (
      this.firstEvent(["start", "kick"], after, count?.at ?? Number.POSITIVE_INFINITY) ??
      (count && cite(count, "the daemon counted live sessions"))
    );
  }

  textAt(row: number, column: number): string {
    return this.records.texts.decode(this.log.events.get(row, column));
  }

  citeEvent(row: number): Evidence {
    const { events } = this.log;
    const file = this.records.inputs[events.get(row, FILE)]?.file ?? "";
    const says = `${this.sessionAt(row)} ${SAYINGS[events.rule(row).kind]}`;
    return { file, line: events.get(row, LINE), at: events.time(row), says };
  }

  private sessionAt(row: number): string {
    return shownId(this.textAt(row, SESSION));
  }

  private concerns(row: number, sessions: Set<string> | undefined): boolean {
    return sessions?.has(this.sessionAt(row)) ?? true;
  }

  private rowsOf(kinds: EventKind[]): number[] {
    const { events } = this.log;
    let rows = this.rowsByKinds.get(kinds.join());
    if (!rows) {
      rows = [];
      for (let row = 0; row < events.length; row++) if (kinds.includes(events.rule(row).kind)) rows.push(row);
      this.rowsByKinds.set(kinds.join(), rows);
    }
    return rows;
  }

  private placeAfter(rows: number[], at: number): number {
    return firstPassing(rows, (row) => this.log.events.time(row) > at);
  }
}
