import type { Action } from "./action.js";
import type { DaemonEvent, Events, FormatTraits, Mark } from "./event.js";
import type { Input } from "./report.js";
import type { Bridge } from "./tick.js";
import type { LiveSession, Transcript } from "./transcript.js";

export type { Mark };

/** Lines with no long step between them. */
export interface Span {
  first: Mark;
  last: Mark;
}

/** One daemon's log: its files put in order, with the lines that they share counted once. */
export interface LogRecords {
  label: string;
  files: string[];
  /** The names that its lines give their host. There are several if the host was renamed. */
  hosts: string[];
  format: FormatTraits;
  events: Events;
  /** The rare events that concern the daemon or its host, in time order. */
  daemonEvents: DaemonEvent[];
  /** Both are sorted by their start, and both break at each of the daemon's events. */
  activity: Span[];
  dated: Span[];
  /** What is down at its last line may be assumed to stay so until then. It is that line, if a rotation is missing after it. */
  horizon: number;
  /** The lines carry no session, so pairing can go only by time. */
  keyless: boolean;
}

/** What stays the same from tick to tick, while sessions come and go. */
export interface TickFacts {
  /** The same for like facts. */
  key: string;
  host: string | null;
  fleet: string | null;
  bridge: Bridge;
  paused: boolean;
  everyMs: number | null;
  boot: string | null;
  /** On macOS, the last sleep and wake. */
  slept: number | null;
  woke: number | null;
  whyBridge: string | null;
  whySessions: string | null;
  countsOpen: boolean;
  /** Whether `sessions` and `busy` are lists. */
  tellsSessions: boolean;
  tellsBusy: boolean;
  /** There is no `busy`, so progress stands in for it where each session has some. */
  omitsBusy: boolean;
}

/** The sessions of a tick, as a number in its `Rosters`. */
export type Roster = number;

/**
 * The rosters of some ticks. In each, the live sessions have the first places and the unchecked ones the rest.
 * Texts are given as numbers, and 0 is the empty one. An id's is the same in all the journals that were read together.
 * That of a detail, which is a name or a start, holds only in its own `Rosters`.
 */
export interface Rosters {
  alive(roster: Roster): number;
  unchecked(roster: Roster): number;
  /** The same for a session while its name and its start stay the same. */
  member(roster: Roster, place: number): number;
  id(roster: Roster, place: number): number;
  name(roster: Roster, place: number): number;
  started(roster: Roster, place: number): number;
  text(id: number): string;
  detail(number: number): string;
  isSameDetail(detail: number, others: Rosters, other: number): boolean;
  numberOf(text: string): number;
  isSame(roster: Roster, others: Rosters, other: Roster): boolean;
  /** A roster of only those sessions that have one of these ids. */
  narrow(roster: Roster, ids: ReadonlySet<number>): Roster;
}

/**
 * Rows in which a fleet at work changed only its sessions and its open count. A year has hundreds of thousands, and
 * they matter to no gap, so they stay numbers. Their facts and rosters are those of the row that ends them.
 */
export interface Interim {
  readonly length: number;
  time(index: number, end: TickRow): number;
  line(index: number): number;
  roster(index: number): Roster;
  open(index: number): number;
  /** Makes them rows, followed by the one that ends them as it is without an interim. */
  rowsUpTo(end: TickRow): TickRow[];
}

/** A tick. Of a streak of like ticks only the first and the last are kept. */
export interface TickRow extends Mark {
  facts: TickFacts;
  rosters: Rosters;
  roster: Roster;
  /** These three are NaN when unknown. */
  open: number;
  uptime: number;
  awake: number;
  /** Null unless the tick is idle. Then, the progress of each live session; null for one whose work does not count. */
  progress: (number | string | null)[] | null;
  /** Nobody was busy and no progress changed, from the row before to this one. */
  still: boolean;
  /** Ticks came on time from the row before to this one, and were alike unless it has an interim. */
  steady: boolean;
  /** For like ticks that state no cadence, their mean step from the row before to this one. Otherwise 0. */
  stepMs: number;
  /** The rows between the row before and this one. */
  interim: Interim | undefined;
  /** How many ticks with a stray date lay between the row before and this one. */
  setAsideBefore?: number;
  /** The file that belongs between the row before and this one was not read. */
  followsMissingRotation?: boolean;
  /** By how much the wall clock ran ahead of the uptime, or fell behind it, from the row before to this one. */
  clockStep?: number;
}

/** The ticks of one host and fleet, in time order. Journals that were kept side by side are one of these each. */
export interface JournalRecords {
  label: string;
  host: string | null;
  fleet: string | null;
  ticks: TickRow[];
}

export interface ActionRecord extends Mark {
  action: Action;
  /** False for the file found beside a journal, which must not stretch the window. */
  named: boolean;
}

/** Everything that was read, ready for analysis. */
export interface Records {
  inputs: Input[];
  journals: JournalRecords[];
  logs: LogRecords[];
  actions: ActionRecord[];
  transcripts: Transcript[];
  /** The agents whose processes are running now, where that was looked up. */
  live?: LiveSession[];
  notes: string[];
}
