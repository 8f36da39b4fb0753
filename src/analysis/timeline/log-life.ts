import { firstIndex, firstPassing, sortByTime } from "../../model/collections.js";
import type { EventKind } from "../../model/event.js";
import { FILE, LINE, SESSION } from "../../model/event-table.js";
import type { LogRecords, Mark, Records, Span } from "../../model/records.js";
import type { Evidence } from "../../model/report.js";
import { shownId } from "../sessions/census.js";
import { cite } from "./stretch.js";

const SAYINGS: Partial<Record<EventKind, string>> = { start: "started", exit: "exited", kick: "was kicked" };

/** Looks up a log's signs of life around an instant. Every search is in (after, before]. */
export class LogLife {
  private readonly activity: Mark[];
  private readonly dated: Mark[];

  constructor(
    readonly log: LogRecords,
    private readonly records: Records,
  ) {
    const ends = (spans: Span[]) => sortByTime(spans.flatMap(({ first, last }) => [first, last]));
    this.activity = ends(log.activity);
    this.dated = ends(log.dated);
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
    const { events } = this.log;
    for (let row = this.firstRowAfter(after); row < events.length && events.time(row) <= before; row++) {
      if (this.matches(row, kinds, sessions)) return this.citeEvent(row);
    }
    return undefined;
  }

  lastEvent(kinds: EventKind[], after: number, before: number, sessions?: Set<string>): Evidence | undefined {
    const { events } = this.log;
    for (let row = this.firstRowAfter(before) - 1; row >= 0 && events.time(row) > after; row--) {
      if (this.matches(row, kinds, sessions)) return this.citeEvent(row);
    }
    return undefined;
  }

  citeEvent(row: number): Evidence {
    const { events } = this.log;
    const file = this.records.inputs[events.get(row, FILE)]?.file ?? "";
    const says = `${this.sessionAt(row)} ${SAYINGS[events.rule(row).kind]}`;
    return { file, line: events.get(row, LINE), at: events.time(row), says };
  }

  private sessionAt(row: number): string {
    return shownId(this.records.texts.decode(this.log.events.get(row, SESSION)));
  }

  private matches(row: number, kinds: EventKind[], sessions: Set<string> | undefined): boolean {
    return kinds.includes(this.log.events.rule(row).kind) && (sessions?.has(this.sessionAt(row)) ?? true);
  }

  private firstRowAfter(at: number): number {
    const { events } = this.log;
    return firstIndex(events.length, (row) => events.time(row) > at);
  }
}
