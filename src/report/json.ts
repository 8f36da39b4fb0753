import type { JsonReport, Report, ReportData } from "../model/report.js";
import { DAY } from "../util/duration.js";
import { type List, mapLazily } from "../util/list.js";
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
  { [Key in keyof ReportData]: ReportData[Key] extends JsonReport[Key] ? never : Key }[keyof ReportData],
  "window"
>;
export type ItemOf<Name extends DatedList> = ReportData[Name][number];

export const TO_JSON: { [Name in DatedList]: (item: ItemOf<Name>) => JsonReport[Name][number] } = {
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
  lanes: (lane) => ({ ...lane, runs: lane.runs.map(withSpan), knownUntil: iso(lane.knownUntil) }),
};

const isDatedList = (key: string): key is DatedList => key in TO_JSON;

export const listIn = <Name extends DatedList>(report: Report, name: Name) => report[name] as List<ItemOf<Name>>;

function lazyJson<Name extends DatedList>(report: Report, name: Name) {
  return mapLazily(listIn(report, name), TO_JSON[name]);
}

/** The report as `analyze --json` prints it, with its instants as ISO text. */
export function toJson(report: Report): JsonReport {
  const lists = Object.keys(report)
    .filter(isDatedList)
    .map((name) => [name, lazyJson(report, name).slice()]);
  const pairing = { ...report.pairing, bySession: report.pairing.bySession.slice() };
  return { ...report, window: withSpan(report.window), pairing, ...Object.fromEntries(lists) };
}

const BATCH = 500;

const stringify = (value: unknown): string => printableJson(JSON.stringify(value));

/** The JSON text in pieces, one key to a line, since the whole can be longer than a string may be. */
export function* jsonPieces(report: Report): Generator<string> {
  for (const [index, [key, value]] of Object.entries({ ...report, window: withSpan(report.window) }).entries()) {
    yield `${index > 0 ? "," : "{"}\n  "${key}": `;
    if (isDatedList(key)) yield* listPieces(lazyJson(report, key));
    else if (key === "pairing") yield* pairingPieces(report);
    else yield stringify(value);
  }
  yield "\n}\n";
}

function* pairingPieces({ pairing: { bySession, exits, ...rest } }: Report): Generator<string> {
  yield `${stringify(rest).slice(0, -1)},"bySession":`;
  yield* listPieces(bySession);
  yield `,"exits":${stringify(exits)}}`;
}

function* listPieces(items: List<unknown>): Generator<string> {
  yield "[";
  for (let start = 0; start < items.length; start += BATCH)
    yield `${start > 0 ? "," : ""}${stringify(items.slice(start, start + BATCH)).slice(1, -1)}`;
  yield "]";
}

export const renderJson = (report: Report): string => [...jsonPieces(report)].join("");
