import type { EventKind } from "../../model/event.js";
import { IntList } from "../../util/int-list.js";
import type { FormatRule } from "../format.js";
import { TickCollector } from "../journal/collector.js";
import { StampReader } from "../time/stamp-reader.js";
import { StreakTracker } from "../time/streaks.js";
import { EventTable, type Fields, HOST, NAME, SESSION } from "./event-table.js";
import { Literal } from "./literal.js";
import { type TextId, TextPool } from "./text-pool.js";

export const SKIPS_LOCATED = 5;
/** Where a log has this many, the word in the host's place is something else. */
export const MOST_HOSTS = 4096;

const SESSION_KINDS: EventKind[] = ["start", "kick", "escalate", "cancel", "exit", "retry", "no-start", "gave-up"];
export const isDaemonKind = (kind: EventKind): boolean =>
  !SESSION_KINDS.includes(kind) && !["message", "label", "hint"].includes(kind);

/** When some lines were written: all the dated ones, and those that show agents at work. */
export class LineTimes {
  readonly dated: StreakTracker;
  readonly activity: StreakTracker;

  constructor(longestStep: number) {
    this.dated = new StreakTracker(longestStep);
    this.activity = new StreakTracker(longestStep);
  }

  join({ dated, activity }: ReturnType<LineTimes["pack"]>, linesBefore: number): void {
    this.dated.join(dated, linesBefore);
    this.activity.join(activity, linesBefore);
  }

  pack() {
    return { dated: this.dated.pack(), activity: this.activity.pack() };
  }
}

interface Host {
  name: TextId;
  text: string;
  /** The name and the space after it. */
  word: Literal;
  times: LineTimes;
}

export type PackedSummary = ReturnType<RangeSummary["pack"]>;

/** What a range of lines comes to. Line numbers count from the range's start, and times are raw. */
export class RangeSummary {
  /** The number of the line being read, and the host that wrote it. */
  line = 0;
  host: Host | undefined = undefined;
  readonly stamp = new StampReader();
  readonly texts = new TextPool();
  readonly events: EventTable;
  readonly ticks = new TickCollector(this.texts);
  private skipped = 0;
  private overlong = 0;
  private readonly skippedAt: number[] = [];
  private readonly times: LineTimes;
  private readonly hosts = new Map<TextId, Host>();
  private readonly cuts: boolean[];
  /** By session: the era of its last `firstOnly` event. Each event of the daemon and each streak begins an era. */
  private readonly seenIn = new IntList();
  private era = 1;
  private seenInStreak = 0;

  constructor(
    readonly rules: readonly FormatRule[],
    private readonly longestStep: number,
    expectedEvents: number,
  ) {
    this.events = new EventTable(rules, this.texts, expectedEvents);
    this.times = new LineTimes(longestStep);
    this.cuts = rules.map(({ kind }) => isDaemonKind(kind));
  }

  get streakCount(): number {
    return this.times.dated.streaks.length;
  }

  /** Counts the line, at the stamp that was just read. It comes after any `event` of the line. */
  markDated(): void {
    this.times.dated.add(this.stamp, this.line);
    this.host?.times.dated.add(this.stamp, this.line);
  }

  /** Only for formats in which some lines are no activity. */
  markActivity(): void {
    this.times.activity.add(this.stamp, this.line);
    this.host?.times.activity.add(this.stamp, this.line);
  }

  setHost(name: TextId): void {
    this.era++;
    this.host = this.hosts.get(name);
    if (this.host || name === 0 || this.hosts.size === MOST_HOSTS) return;
    const text = this.texts.text(name);
    this.host = { name, text, word: new Literal(`${text} `), times: new LineTimes(this.longestStep) };
    this.hosts.set(name, this.host);
  }

  /** Adds an event, and returns its row. A marker with no time of its own passes NaN, and gets the next line's. */
  event(rule: number, at = this.stamp.at): number {
    const { events, host } = this;
    // The lines on either side of a daemon's event bound it, so both must survive as the ends of streaks.
    if (this.cuts[rule]) this.cut();
    const row = events.add(at, this.line, rule);
    if (host) events.set(row, HOST, host.name);
    return row;
  }

  /** The same, for a reader that has made strings of the line's fields. */
  eventWith(rule: FormatRule, fields: Fields): void {
    this.events.setFields(this.event(this.rules.indexOf(rule)), fields);
  }

  /** Takes back the event of the line just dated, if its session has had one like it since its or the daemon's last event. */
  forgetIfRepeated(row: number): void {
    const { events, seenIn } = this;
    // The earlier one may lie in a streak that is set aside for its stray date.
    if (this.seenInStreak !== this.times.dated.streaks.length) this.era++;
    this.seenInStreak = this.times.dated.streaks.length;
    const session = events.get(row, SESSION);
    if (seenIn.get(session) !== this.era) seenIn.set(session, this.era);
    else if (events.get(row, NAME) === 0) events.removeLast();
  }

  allowRepeat(row: number): void {
    const session = this.events.get(row, SESSION);
    if (this.seenIn.get(session) !== 0) this.seenIn.set(session, 0);
  }

  skip(isOverlong = false): void {
    if (this.skipped++ < SKIPS_LOCATED) this.skippedAt.push(this.line);
    if (isOverlong) this.overlong++;
  }

  pack() {
    const { line: lines, skipped, skippedAt, overlong } = this;
    const hosts = [...this.hosts.values()].map(({ name, times }) => ({ name, times: times.pack() }));
    const [times, events, texts, ticks] = [
      this.times.pack(),
      this.events.packToSend(),
      this.texts.pack(),
      this.ticks.pack(),
    ];
    return { lines, skipped, skippedAt, overlong, hosts, times, events, texts, ticks };
  }

  private cut(): void {
    this.era++;
    for (const times of [this.times, this.host?.times]) {
      times?.dated.cut();
      times?.activity.cut();
    }
  }
}
