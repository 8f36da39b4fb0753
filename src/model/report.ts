import type * as z from "zod/mini";
import type { List } from "../util/list.js";
import type { reportSchema } from "./report-schema.js";

/** A report as plain data, which is what the library gives. Instants are epoch milliseconds. */
export type ReportData = z.output<ReturnType<typeof reportSchema<z.ZodMiniNumber<number>>>>;

/** The one object from which every form of report is drawn. The lists that can run to millions may be lazy. */
export interface Report extends Omit<ReportData, "kicks" | "exits" | "pairing"> {
  kicks: List<Kick>;
  exits: List<Exit>;
  pairing: Omit<ReportData["pairing"], "bySession"> & { bySession: List<SessionTally> };
}

/** What `analyze --json` prints: the same, with instants as ISO text in UTC. */
export type JsonReport = z.output<ReturnType<typeof reportSchema<z.ZodMiniString<string>>>>;

/** The report before it is put into words. */
export type Findings = Omit<
  Report,
  "schema" | "summary" | "headlines" | "patterns" | "excerpts" | "unknowns" | "notes"
>;

export type Gap = Report["gaps"][number];
export type Segment = Gap["segments"][number];
export type Evidence = Gap["evidence"][number];
export type BridgeOutage = Report["bridgeOutages"][number];
export type Stop = Report["stops"][number];
export type LostJob = Report["lostJobs"][number];
export type TimeLost = Report["timeLost"][number];
export type Headline = Report["headlines"][number];
export type Kick = ReportData["kicks"][number];
export type Exit = ReportData["exits"][number];
export type ExitKind = Exit["kind"];
export type Restart = Report["restarts"][number];
export type CrashLoop = Report["crashLoops"][number];
export type Pattern = Report["patterns"][number];
export type ActionNote = Report["actions"][number];
export type Pairing = Report["pairing"];
export type SessionTally = ReportData["pairing"]["bySession"][number];
export type Timeline = Report["timelines"][number];
export type Series = Timeline["sessions"];
export type Lane = Report["lanes"][number];
export type Excerpt = Report["excerpts"][number];
export type Input = Report["inputs"][number];
export type TimeWindow = Report["window"];
export type Place = Pick<Evidence, "file" | "line">;
export type Who = Pick<Kick, "session" | "name" | "group">;

/** The kicks, or the exits with no kick, that one log has for one cause. */
export interface EventGroup extends Pick<Kick, "cause" | "routine" | "reason">, TimeWindow {
  /** Absent for kicks. */
  exitKind?: ExitKind;
  /** Who gave the orders. Absent for an exit that nobody is known to have caused. */
  by?: string;
  /** Where the cause's own phrase says too little. */
  phrase?: string;
  count: number;
  /** How many had an exit, were followed by a new start, and ended an agent. */
  paired: number;
  restarted: number;
  ofAgents: boolean;
  sessionCount: number;
  areServices: boolean;
  /** The session with the most. */
  worst: Who & { count: number };
  /** The sessions, if there are only a few. */
  few: Who[];
  first: Place;
  /** For a lone exit: how long the session had run, and what the daemon remarked just before. */
  ranMs?: number;
  remark?: Evidence;
}

/** A pattern before it is put into words. */
export interface FoundPattern extends Omit<Pattern, "says" | "timeOfDay"> {
  /** In milliseconds since local midnight. */
  timeOfDay?: TimeWindow;
  /** The files of the log that its kicks or crashes are in, or the indexes of its gaps. */
  files: readonly string[];
  gaps: readonly number[];
}
