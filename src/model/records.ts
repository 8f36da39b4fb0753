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
  /** The lines carry no session, so pairing can go only by time. */
  keyless: boolean;
}

/** What stays the same from tick to tick. */
export interface TickFacts {
  host: string | null;
  fleet: string | null;
  bridge: Bridge;
  /** Null when unknown. */
  sessions: string[] | null;
  /** For each of `sessions`; "" when the tick does not say. */
  names: string[];
  started: string[];
  unchecked: string[];
  paused: boolean;
  everyMs: number | null;
  boot: string | null;
  /** On macOS, the last sleep and wake. */
  slept: number | null;
  woke: number | null;
  whyBridge: string | null;
  whySessions: string | null;
  countsOpen: boolean;
  /** `busy` is a list, or progress stands in for it. */
  tellsBusy: boolean;
}

/** A tick. Of a streak of like ticks only the first and the last are kept. */
export interface TickRow extends Mark {
  facts: TickFacts;
  /** These three are NaN when unknown. */
  open: number;
  uptime: number;
  awake: number;
  /** `busy` is `[]`. */
  idle: boolean;
  /** In an idle tick, the progress of each of `facts.sessions`; null for one whose work does not count. */
  progress: (number | string | null)[];
  /** Nobody was busy and no progress changed, from the row before to this one. */
  still: boolean;
  /** Like ticks came on time from the row before to this one. */
  steady: boolean;
  /** How many ticks with a stray date lay between the row before and this one. */
  setAsideBefore?: number;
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
  /** What could not be read, in sentences. */
  unknowns: string[];
}
