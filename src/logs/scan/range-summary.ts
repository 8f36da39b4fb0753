import type { EventKind, Rule } from "../../model/event.js";
import { type PackedTicks, TickCollector } from "../journal/collector.js";
import { StampReader } from "../time/stamp-reader.js";
import { type PackedStreaks, StreakTracker } from "../time/streaks.js";
import { EventTable, type PackedEvents } from "./event-table.js";
import { type PackedTexts, TextPool } from "./text-pool.js";

export const SKIPS_LOCATED = 5;

const OTHER_KINDS: EventKind[] = [
  "start",
  "kick",
  "escalate",
  "cancel",
  "exit",
  "retry",
  "no-start",
  "gave-up",
  "message",
  "label",
  "hint",
];
export const isDaemonKind = (kind: EventKind): boolean => !OTHER_KINDS.includes(kind);

export interface PackedSummary {
  lines: number;
  skipped: number;
  skippedAt: number[];
  overlong: number;
  events: PackedEvents;
  texts: PackedTexts;
  dated: PackedStreaks;
  activity: PackedStreaks;
  ticks: PackedTicks;
}

/** What a range of lines comes to. Line numbers count from the range's start, and times are raw. */
export class RangeSummary {
  /** The number of the line being read. */
  line = 0;
  readonly stamp = new StampReader();
  readonly texts = new TextPool();
  readonly events: EventTable;
  readonly ticks = new TickCollector();
  private skipped = 0;
  private overlong = 0;
  private readonly skippedAt: number[] = [];
  private readonly dated: StreakTracker;
  private readonly activity: StreakTracker;
  private readonly cuts: boolean[];

  constructor(rules: readonly Rule[], longestStep: number, expectedEvents: number) {
    this.events = new EventTable(rules, expectedEvents);
    this.dated = new StreakTracker(longestStep);
    this.activity = new StreakTracker(longestStep);
    this.cuts = rules.map(({ kind }) => isDaemonKind(kind));
  }

  /** Counts the line, at the stamp that was just read. It comes after any `event` of the line. */
  markDated(): void {
    this.dated.add(this.stamp, this.line);
  }

  /** Only for formats in which some lines are no activity. */
  markActivity(): void {
    this.activity.add(this.stamp, this.line);
  }

  /** Adds an event, and returns its row. A marker with no time of its own passes NaN, and gets the next line's. */
  event(rule: number, at = this.stamp.at): number {
    if (this.cuts[rule]) {
      // The lines on either side of a fleet event bound it, so both must survive as the ends of streaks.
      this.dated.cut();
      this.activity.cut();
    }
    return this.events.add(at, this.line, rule);
  }

  skip(isOverlong = false): void {
    if (this.skipped++ < SKIPS_LOCATED) this.skippedAt.push(this.line);
    if (isOverlong) this.overlong++;
  }

  pack(): PackedSummary {
    const { line: lines, skipped, skippedAt, overlong } = this;
    const [dated, activity] = [this.dated.pack(), this.activity.pack()];
    return {
      lines,
      skipped,
      skippedAt,
      overlong,
      dated,
      activity,
      events: this.events.pack(),
      texts: this.texts.pack(),
      ticks: this.ticks.pack(),
    };
  }
}
