// What the renderer hands to the page's script. Every list is in time order, and every text is printable.
import type { State } from "../../../model/state.js";

export interface Range {
  from: number;
  to: number;
}

export interface Span extends Range {
  /** The cause of a state or of a time down, or what is missing from the record of a run. */
  says?: string;
  /** Set when it stands for several spans: how many, and their total length. */
  joined?: { count: number; ms: number };
}

export interface Mark {
  at: number;
  /** Set when it stands for all the events of one grain, which begins at `at`. */
  count?: number;
  says?: string;
}

/** A count that holds until the next level. `null` is unknown. */
export interface Level {
  at: number;
  value: number | null;
  /** Set when it stands for several levels: `value` is their highest, and this their lowest. */
  low?: number;
  /** One of the levels that it stands for was unknown. */
  hole?: true;
}

export interface Track<Item> {
  items: Item[];
  /** The milliseconds within which items were merged to fit the page, or 0 if none were. */
  grain: number;
}

export const MARK_KINDS = ["start", "exit", "restart", "crash", "kick", "lost job", "loss"] as const;
export type MarkKind = (typeof MARK_KINDS)[number];

/** A stop that is a finding, the time after a gap lost the session, and a routine stop, which is not drawn. The first one is read first. */
export const DOWN_KINDS = ["down", "lost", "stopped"] as const;
export type DownKind = (typeof DOWN_KINDS)[number];

export interface ChartGap extends Range {
  length: string;
  /** Why it happened, what it lost, and the line to cite. */
  details: string[];
  /** The summary tells of this one. */
  isLead: boolean;
}

export interface Strip {
  kind: "strip";
  label: string;
  timeline: number;
  /** In the order of painting, the gravest last. */
  states: { state: State; name: string; spans: Track<Span> }[];
  gaps: ChartGap[];
}

export interface Counts {
  kind: "sessions" | "open";
  label: string;
  timeline: number;
  levels: Track<Level>;
}

export interface KickRate {
  kind: "kicks";
  label: string;
  kicks: Track<Mark>;
}

export interface SessionLane {
  kind: "lane";
  label: string;
  session: string;
  runs: Track<Span>;
  /** Runs with no start on record, from the earliest instant at which they could have begun. */
  unstarted: Track<Span>;
  downs: { kind: DownKind; spans: Track<Span> }[];
  marks: { kind: MarkKind; marks: Track<Mark> }[];
}

export type RowData = Strip | Counts | KickRate | SessionLane;

export interface ChartData {
  zone: string;
  window: Range;
  /** A local midnight, from which all grains and bars are counted. */
  origin: number;
  /** In the order of the page. */
  rows: RowData[];
}

export const classOf = (kind: MarkKind): string => `mark ${kind.replace(" ", "-")}`;

export const LANE_HEIGHT = 22;

/** SVG paths for the legend and the lanes, each relative to the middle of a lane at the event's time. */
export const GLYPHS: Record<MarkKind, string> = {
  start: "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
  exit: "m-1-5h2v10h-2z",
  restart: "m0-5.5l5.5 5.5l-5.5 5.5l-5.5-5.5z",
  crash: "m-4-4l8 8m0-8l-8 8",
  kick: "m0-3l-4-7h8z",
  "lost job": "m0 3l-4 7h8z",
  loss: "m-4-4h8v8h-8zl8 8",
};
