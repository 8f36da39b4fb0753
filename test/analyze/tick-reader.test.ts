import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { knownBusy } from "../../src/domain/ticks.js";
import { TickDigest } from "../../src/logs/journal/digest.js";
import { learnLayout } from "../../src/logs/journal/layouts.js";
import { parseTick } from "../../src/logs/journal/parse.js";
import { TickWalker } from "../../src/logs/journal/walker.js";
import { readFiles } from "../../src/logs/read-files.js";
import { TextPool } from "../../src/logs/scan/text-pool.js";
import { tries } from "../support/fuzz.js";
import { MINUTE, minute, NOBODY, reportOn, T0, text, tick, ticks } from "../support/logs.js";
import { sandbox } from "../support/sandbox.js";

const newDigest = (focus) => new TickDigest({ ids: new TextPool(), details: new TextPool() }, focus);

/** All that the analysis would take from a digest. */
function contentsOf(digest, progress) {
  const { facts, at, open, uptime, awake, texts, serial } = digest;
  const describe = ({ id, describedIn, name, started }) => [
    texts.ids.decode(id),
    ...[name, started].map((detail) => (describedIn === serial ? texts.details.decode(detail) : "")),
  ];
  const [alive, unchecked] = [digest.alive, digest.unchecked].map((sessions) => sessions.map(describe));
  return { facts, at, open, uptime, awake, alive, unchecked, progress };
}

/** Reads each line both ways, and returns how many the walker took. */
function readBothWays(lines: Buffer[], focus = {}): number {
  const bytes = Buffer.concat([...lines.flatMap((line) => [line, Buffer.from("\n")]), Buffer.alloc(64)]);
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const [fast, full, layouts] = [newDigest(focus), newDigest(focus), { first: [], size: 0 }];
  const walker = new TickWalker(fast);
  let [start, walked] = [0, 0];
  for (const line of lines) {
    const parsed = parseTick(line.toString());
    const expected = parsed && contentsOf(full.take(parsed), full.idleProgress());
    if (expected && !full.hasFocus) expect(expected.progress !== null).toBe(knownBusy(parsed)?.length === 0);
    walker.enter(bytes, view);
    if (walker.walk(layouts.first, view, start, start + line.length)) {
      expect(contentsOf(fast, fast.idleProgress(walker.progressOf)), line.toString()).toEqual(expected);
      walked++;
    } else if (parsed) learnLayout(layouts, line.toString(), fast.take(parsed).facts);
    start += line.length + 1;
  }
  return walked;
}

const oneOf = (...values) => fc.constantFrom(...values);
const mostly = (usual, rare) => fc.oneof({ arbitrary: usual, weight: 12 }, { arbitrary: rare, weight: 1 });

// Values are JSON text, so that they can be written in ways that `JSON.stringify` never would.
const id = mostly(
  oneOf('"a1"', '"b2"', '"7"', '"worker-with-a-long-id"'),
  oneOf('""', '"\\u0061\\u0031"', '"é"', '"__proto__"', "1", "null"),
);
const word = mostly(
  oneOf('"busy"', '"idle"', '"editor"', '"4423000"'),
  oneOf(
    '"say \\"x\\""',
    '"日本語"',
    '"\\ud83d"',
    '"\\x"',
    '"a\\\\"',
    `"${"n".repeat(600)}"`,
    '"\t"',
    "null",
    "5",
    "{}",
  ),
);
const number = mostly(
  oneOf("0", "7", "12", "1787860742111"),
  oneOf(
    "1.5",
    "7.0",
    "1e3",
    "1E+400",
    "-1",
    "-0",
    "07",
    "1.",
    "9007199254740993",
    "1".repeat(40),
    '"?"',
    '"7"',
    "null",
  ),
);
const instant = mostly(
  fc.nat(5000).map((at) => `"${minute(at)}"`),
  oneOf(
    ...["2026-08-28T00:00:00Z", "2026-08-28T00:00:00.5Z", "2026-08-28T00:00:00.123456Z", "2026-08-28T00:00:00.Z"],
    ...["2026-08-28T02:00:00+02:00", "2026-08-28 02:00:00 +0200", "2026-08-28T00:00:00", "2026-08-28T00:00:00,123Z"],
    ...["2026-02-30T00:00:00.000Z", "2026-08-28T24:00:00.000Z", "2026-08-28T00:00:60.000Z", "1066-08-28T00:00:00.000Z"],
    ...["2026-08-28T00:00:00.1 Z", "2026/08/28T00:00:00.000Z", "yesterday"],
  ).map((time) => `"${time}"`),
);
const ids = mostly(fc.array(id, { maxLength: 4 }), oneOf('"?"', "null"));
const entry = fc.record({
  name: word,
  status: word,
  started: mostly(word, number),
  progress: mostly(number, word),
  cpu: number,
});
const FIELDS = {
  at: instant,
  bridge: mostly(oneOf('"up"'), oneOf('"down"', '"sideways"')),
  sessions: ids,
  open: number,
  busy: fc.oneof(ids, fc.constant([])),
  about: fc.array(fc.tuple(id, mostly(entry, oneOf("null", "{}", "[]"))), { maxLength: 3 }).map((pairs) => ({ pairs })),
  unchecked: ids,
  why: mostly(oneOf("{}"), oneOf('{"open":"not configured"}', '{"sessions":"x","at":"y"}', '{"bridge":1}')),
  host: mostly(oneOf('"ada"'), oneOf('"bob"', '"zoë"', "3")),
  every: mostly(oneOf("300"), oneOf("0", '"?"')),
  boot: mostly(oneOf('"b1"', '"b2"', '"?"'), word),
  uptime: number,
  awake: number,
  extra: fc.oneof(number, word, fc.record({ open: number, sessions: ids, name: word })),
};
const OPTIONAL = [
  "busy",
  "about",
  "unchecked",
  "why",
  "host",
  "every",
  "boot",
  "uptime",
  "awake",
  "extra",
  "name",
  "status",
  "started",
  "progress",
  "cpu",
];

/** How one recorder writes: which keys it leaves out, their order, and its spaces. */
const style = fc.record({
  without: fc.subarray(OPTIONAL, { maxLength: 6 }),
  order: fc.shuffledSubarray([...OPTIONAL, "at", "sessions", "open"]),
  comma: oneOf(",", ",", ", ", " ,\t"),
  colon: oneOf(":", ":", ": "),
});

function write(value, own): string {
  const { without, order, comma, colon } = own;
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return `[${value.join(comma)}]`;
  const pairs =
    value.pairs ??
    Object.entries(value)
      .filter(([key]) => !without.includes(key))
      .sort(([a], [b]) => order.indexOf(a) - order.indexOf(b))
      .map(([key, item]) => [`"${key}"`, item]);
  return `{${pairs.map(([key, item]) => key + colon + write(item, own)).join(comma)}}`;
}

const BYTES = [...Buffer.from('"\\,:{}[]019-.eZ ?n\t'), 0, 200, 255];
const wound = fc.tuple(oneOf("change", "add", "drop", "cut", "repeat"), fc.nat(), oneOf(...BYTES));

function wounded(line: Buffer, [how, place, byte]): Buffer {
  const at = place % line.length;
  const [head, tail, odd] = [line.subarray(0, at), line.subarray(at + 1), Buffer.of(byte)];
  const again = line.subarray(line.lastIndexOf(",", at) + 1);
  const parts = {
    change: [head, odd, tail],
    add: [head, odd, line.subarray(at)],
    drop: [head, tail],
    cut: [head, odd],
    repeat: [line.subarray(0, -1), Buffer.from(","), again],
  };
  return Buffer.concat(parts[how]);
}

/** Each tick differs from the one before in a field, as in a real journal. A damaged copy or two follow it. */
const change = fc.oneof(...Object.entries(FIELDS).map(([key, value]) => fc.record({ [key]: value })));
const journals = fc
  .tuple(
    fc.array(style, { minLength: 1, maxLength: 2 }),
    fc.record(FIELDS),
    fc.array(fc.tuple(change, fc.nat(), fc.array(wound, { maxLength: 2 })), { minLength: 30, maxLength: 60 }),
  )
  .map(([styles, first, steps]) => {
    let sound = first;
    return steps.flatMap(([changed, pick, wounds]) => {
      const fields = { ...sound, ...changed };
      const line = Buffer.from(write(fields, styles[pick % styles.length]));
      if (parseTick(line.toString()) || !parseTick(write(sound, styles[0]))) sound = fields;
      return [line, ...wounds.map((own) => wounded(line, own))];
    });
  });

describe("the walker", () => {
  test("learns nothing from an entry that validation passes over", () => {
    const lines = ["__proto__", "a1"].map((key) => tick(0).replace('"host"', `"about":{"${key}":[]},"host"`));
    expect(readBothWays(lines.map((line) => Buffer.from(line)))).toBe(0);
  });

  test("takes from a line just what the full parse does, and takes no line that the full parse refuses", () => {
    const settings = tries(100);
    let walked = 0;
    const focus = oneOf({}, {}, { session: "editor" }, { sessionIds: ["a1"] });
    fc.assert(
      fc.property(journals, focus, (lines, own) => {
        walked += readBothWays(lines, own);
      }),
      settings,
    );
    expect(walked).toBeGreaterThan(10 * settings.numRuns);
  });

  const churning = Array.from({ length: 100 }, (_, at) => {
    const sessions = [at, at + 1, at + 2].map((own) => `s${own}`);
    const about = Object.fromEntries(
      sessions.map((own) => [own, { name: `névé ${own}`, status: "busy", progress: at }]),
    );
    return JSON.parse(tick(at, { sessions, busy: sessions.slice(at % 2), about, unchecked: [`u${at}`], load: at / 7 }));
  });
  const sorted = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
  test.each([
    ["as the recorder writes them", (own) => JSON.stringify(own)],
    ["with sorted keys and spaces", (own) => JSON.stringify(own, sorted, 1).replace(/\n */g, " ")],
    ["with escapes", (own) => JSON.stringify(own).replaceAll("é", "\\u00e9")],
    ["with an offset", (own) => JSON.stringify(own).replace('.000Z"', '+00:00"')],
  ])("needs the full parse only once for ticks whose sessions come and go, %s", (_, restyle) => {
    expect(readBothWays(churning.map((own) => Buffer.from(restyle(own))))).toBe(churning.length - 1);
  });
});

test.each([300, undefined])("a stall ends at the first tick that shows progress, with `every` as %s", async (every) => {
  const idle = (at) => ({ every, busy: [], about: { a1: { progress: Math.max(at, 100) } } });
  const { gaps } = await reportOn(ticks(0, 400, idle));
  expect(gaps).toMatchObject([{ state: "stalled", lastQuiet: minute(100), backAt: minute(105) }]);
});

describe("ticks that state no cadence", () => {
  const bare = (from, to, fields = {}, step = 5) =>
    Array.from({ length: (to - from) / step + 1 }, (_, index) => {
      const at = from + step * index + (index % 3) / 60;
      return tick(at, { every: undefined, ...fields });
    });

  test("cost a row for each change, and not for each tick", async () => {
    const path = sandbox().write("bare.ndjson", text([...bare(0, 5000), ...bare(5005, 9000, NOBODY)]));
    const options = { zone: "UTC", zoneIsGiven: true, minSilenceMs: 30 * MINUTE, now: T0 + 9000 * MINUTE };
    const { journals } = await readFiles([{ path, named: true }], options);
    expect(journals[0].ticks.map(({ line }) => line)).toEqual([1, 1001, 1002, 1801]);
  });

  test("still show each of several like holes in a row", async () => {
    const { gaps, timelines } = await reportOn([bare(0, 600), bare(660, 780, {}, 60), bare(840, 1200)]);
    expect(gaps.map(({ state }) => state)).toEqual(Array(4).fill("unobserved"));
    expect(timelines[0].everyMs).toBe(5 * MINUTE);
  });
});
