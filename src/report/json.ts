import type { Exit, Gap, JsonReport, Kick, Report, Segment, Series } from "../model/report.js";
import { printableJson } from "../util/text.js";
import { isoInstant as iso } from "./iso.js";

const maybe = (at: number | null) => (at === null ? null : iso(at));
const withAt = <Item extends { at: number }>(item: Item) => ({ ...item, at: iso(item.at) });
const withSpan = <Item extends { from: number; to: number }>(item: Item) => ({
  ...item,
  from: iso(item.from),
  to: iso(item.to),
});
const segments = (list: Segment[]) => list.map(withSpan);
const series = (points: Series) => points.map(withAt);

export const gapToJson = (gap: Gap): JsonReport["gaps"][number] => ({
  ...gap,
  lastSeen: maybe(gap.lastSeen),
  firstQuiet: maybe(gap.firstQuiet),
  lastQuiet: maybe(gap.lastQuiet),
  backAt: maybe(gap.backAt),
  segments: segments(gap.segments),
  evidence: gap.evidence.map(withAt),
});

export const kickToJson = (kick: Kick): JsonReport["kicks"][number] => ({
  ...kick,
  at: iso(kick.at),
  exit: kick.exit && { ...kick.exit, at: iso(kick.exit.at) },
});

export const exitToJson = (exit: Exit): JsonReport["exits"][number] => ({ ...exit, at: iso(exit.at) });

/** The report as `analyze --json` prints it, with its instants as ISO text. */
export function toJson(report: Report): JsonReport {
  return {
    ...report,
    window: withSpan(report.window),
    gaps: report.gaps.map(gapToJson),
    kicks: report.kicks.map(kickToJson),
    exits: report.exits.map(exitToJson),
    restarts: report.restarts.map((restart) => ({ ...restart, after: iso(restart.after), by: iso(restart.by) })),
    crashLoops: report.crashLoops.map(withSpan),
    actions: report.actions.map(withAt),
    timelines: report.timelines.map((timeline) => ({
      ...timeline,
      segments: segments(timeline.segments),
      sessions: series(timeline.sessions),
      open: series(timeline.open),
    })),
    lanes: report.lanes.map((lane) => ({
      ...lane,
      runs: lane.runs.map(({ from, to }) => ({ from: maybe(from), to: maybe(to) })),
    })),
  };
}

const BATCH = 500;

/** The JSON text in pieces, one key to a line, since the whole can be longer than a string may be. */
export function* jsonPieces(report: Report): Generator<string> {
  const rest = toJson({ ...report, kicks: [], exits: [] });
  let opening = "{";
  for (const [key, value] of Object.entries(rest)) {
    yield `${opening}\n  "${key}": `;
    opening = ",";
    if (key === "kicks") yield* arrayPieces(report.kicks, kickToJson);
    else if (key === "exits") yield* arrayPieces(report.exits, exitToJson);
    else yield stringify(value);
  }
  yield "\n}\n";
}

function* arrayPieces<Item>(items: Item[], convert: (item: Item) => unknown): Generator<string> {
  yield "[";
  for (let start = 0; start < items.length; start += BATCH) {
    yield `${start > 0 ? "," : ""}${stringify(items.slice(start, start + BATCH).map(convert)).slice(1, -1)}`;
  }
  yield "]";
}

const stringify = (value: unknown) => printableJson(JSON.stringify(value));

export const renderJson = (report: Report): string => [...jsonPieces(report)].join("");
