import type { JsonReport, Report } from "../model/report.js";
import { DAY } from "../util/duration.js";
import { printableJson } from "../util/text.js";

const TWO_DIGITS = Array.from({ length: 60 }, (_, value) => String(value).padStart(2, "0"));
let knownDay = Number.NaN;
let knownDate = "";

/** What `toISOString()` prints, several times faster for instants that come in order. */
function iso(at: number): string {
  const day = Math.floor(at / DAY);
  if (day !== knownDay) {
    knownDay = day;
    knownDate = new Date(day * DAY).toISOString().slice(0, -13);
  }
  const ms = Math.floor(at - day * DAY);
  const seconds = (ms / 1000) | 0;
  const time = `${TWO_DIGITS[(seconds / 3600) | 0]}:${TWO_DIGITS[((seconds / 60) | 0) % 60]}:${TWO_DIGITS[seconds % 60]}`;
  return `${knownDate}${time}.${String(1000 + (ms % 1000)).slice(1)}Z`;
}

type IsoOf<Instant> = Instant extends number ? string : Instant;

/** Makes a function that copies an item, with these of its instants as ISO text. */
const dated =
  <Key extends string>(...keys: Key[]) =>
  <Item extends Record<Key, number | null>>(item: Item) => {
    const copy: Record<string, unknown> = { ...item };
    for (const key of keys) if (item[key] !== null) copy[key] = iso(item[key]);
    return copy as Omit<Item, Key> & { [Own in Key]: IsoOf<Item[Own]> };
  };

const [withAt, withSpan] = [dated("at"), dated("from", "to")];

/** The lists of a report that hold instants. The compiler asks for an entry below for each. */
export type DatedList = Exclude<
  { [Key in keyof Report]: Report[Key] extends JsonReport[Key] ? never : Key }[keyof Report],
  "window"
>;
export type ItemOf<List extends DatedList> = Report[List][number];

export const TO_JSON: { [List in DatedList]: (item: ItemOf<List>) => JsonReport[List][number] } = {
  gaps: (gap) => ({
    ...dated("from", "lastSeen", "firstQuiet", "lastQuiet", "backAt", "resetAt")(gap),
    segments: gap.segments.map(withSpan),
    evidence: gap.evidence.map(withAt),
  }),
  headlines: withSpan,
  bridgeOutages: withSpan,
  stops: dated("from", "to", "resetAt"),
  lostJobs: dated("startedAt", "endedAt"),
  // These two can number millions, and a copy of one known shape is faster than `dated`.
  kicks: (kick) => ({ ...kick, at: iso(kick.at), exit: kick.exit && { ...kick.exit, at: iso(kick.exit.at) } }),
  exits: (exit) => ({ ...exit, at: iso(exit.at) }),
  restarts: dated("after", "by"),
  crashLoops: withSpan,
  patterns: withSpan,
  actions: withAt,
  timelines: (timeline) => ({
    ...dated("lastRecord")(timeline),
    segments: timeline.segments.map(withSpan),
    sessions: timeline.sessions.map(withAt),
    open: timeline.open.map(withAt),
  }),
  lanes: (lane) => ({ ...lane, runs: lane.runs.map(withSpan) }),
};

const isDatedList = (key: string): key is DatedList => key in TO_JSON;

function listToJson<List extends DatedList>(report: Report, list: List, start?: number, end?: number) {
  const items: ItemOf<List>[] = report[list];
  return items.slice(start, end).map(TO_JSON[list]);
}

/** The report as `analyze --json` prints it, with its instants as ISO text. */
export function toJson(report: Report): JsonReport {
  const lists = Object.keys(report)
    .filter(isDatedList)
    .map((list) => [list, listToJson(report, list)]);
  return { ...report, window: withSpan(report.window), ...Object.fromEntries(lists) };
}

const BATCH = 500;

const stringify = (value: unknown) => printableJson(JSON.stringify(value));

/** The JSON text in pieces, one key to a line, since the whole can be longer than a string may be. */
export function* jsonPieces(report: Report): Generator<string> {
  for (const [index, [key, value]] of Object.entries({ ...report, window: withSpan(report.window) }).entries()) {
    yield `${index > 0 ? "," : "{"}\n  "${key}": `;
    if (isDatedList(key)) yield* listPieces(report, key);
    else yield stringify(value);
  }
  yield "\n}\n";
}

function* listPieces(report: Report, list: DatedList): Generator<string> {
  yield "[";
  for (let start = 0; start < report[list].length; start += BATCH)
    yield `${start > 0 ? "," : ""}${stringify(listToJson(report, list, start, start + BATCH)).slice(1, -1)}`;
  yield "]";
}

export const renderJson = (report: Report): string => [...jsonPieces(report)].join("");
