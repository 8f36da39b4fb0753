import { readFileSync, rmSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { GENERATORS, generate } from "../../bench/generators/index.mjs";
import { buildReport } from "../../src/analysis/build-report.js";
import { toData } from "../../src/app/analyze.js";
import { readFiles } from "../../src/logs/read-files.js";
import { toJson } from "../../src/report/json.js";
import { renderMarkdown } from "../../src/report/markdown.js";
import { renderTerminal } from "../../src/report/terminal/render.js";
import { Failure } from "../../src/util/failure.js";
import { needBuild } from "../support/built.js";
import { tries } from "../support/fuzz.js";
import { argus, claude, expectStatesToFillWindow, MINUTE, minute, NOBODY, T0, text, tick } from "../support/logs.js";
import { sandbox } from "../support/sandbox.js";

const box = sandbox();
const OPTIONS = {
  zone: "Europe/Berlin",
  zoneIsGiven: true,
  year: 2024,
  minSilenceMs: 30 * MINUTE,
  now: T0 + 400 * 1440 * MINUTE,
};
const holds = (arbitraries, check, count = 50) => fc.assert(fc.asyncProperty(...arbitraries, check), tries(count));

async function analyze(files, options = {}) {
  // Writing over a file makes ext4 flush it to disk, which costs more than the analysis.
  for (const name of Object.keys(files)) rmSync(box.path(name), { force: true });
  const requests = Object.entries(files).map(([name, content]) => ({ path: box.write(name, content), named: true }));
  return toData(buildReport(await readFiles(requests, { ...OPTIONS, ...options }), { ...OPTIONS, ...options }));
}

/** Lines from a list of makers, at times that advance by the given steps. */
const linesFrom = (makers, steps) =>
  fc
    .array(fc.tuple(fc.constantFrom(...steps), fc.constantFrom(...makers), fc.integer({ min: 1, max: 3 })), {
      minLength: 1,
      maxLength: 60,
      size: "max",
    })
    .map((picks) => {
      let at = 6000;
      return picks.flatMap(([step, make, who]) => {
        at += step;
        const lines = make(at, `${who}`);
        if (Array.isArray(lines)) at += 5 * (lines.length - 1);
        return lines;
      });
    });

const repeated = (fields) => (at, who) => Array.from({ length: 3 * who }, (_, index) => tick(at + 5 * index, fields));
const idle = (progress) => ({ busy: [], about: { a1: { status: "idle", started: "1", progress } } });
const TICKS = [
  repeated({}),
  repeated(NOBODY),
  repeated(idle(1)),
  (at, who) => tick(at, idle(Number(who))),
  (at) => tick(at, { ...idle(1), sessions: ["a1"] }),
  (at) => tick(at, { sessions: "?", open: "?" }),
  (at) => tick(at, { ...NOBODY, open: 0 }),
  (at) => tick(at, { paused: true }),
  (at) => tick(at, { host: "bob" }),
];
const journals = linesFrom(TICKS, [5, 5, 5, 5, 20, 600]);
const unrulyJournals = linesFrom(
  [...TICKS, (at, who) => tick(at, { at: minute(at + (who - 2) * 5000) })],
  [5, 5, 5, 0, -3, -90, 600],
);

const ARGUS = [argus.kick, argus.kick, argus.exit, argus.exit, argus.crash, argus.start, argus.status];
ARGUS.push(
  (at) => argus.line(at, '"[hera] send ok" to_role=video'),
  (at) => argus.line(at, '"daemon shutting down"'),
);
ARGUS.push(
  (at) => argus.line(at, '"daemon listening" sockPath=/s'),
  (at) => argus.line(at, '"[pr] poll"'),
);
const argusLogs = linesFrom(ARGUS, [0.001, 0.5, 1, 20, 300, 4000]).map((lines) => [argus.status(5999), ...lines]);

const claudeLogs = linesFrom(
  [
    (at, who) => claude.bg(at, `spawned a${who} (shell)`),
    (at, who) => claude.bg(at, `retire a${who}: idle-prompt, idle 61m`),
    (at, who) => claude.bg(at, `settled a${who} (done)`),
    (at, who) => claude.shutdown(at, "upgrade", who - 1),
    (at, who) => claude.bg(at, `adopt: adopted=${who % 2} respawned=${Number(who === "3")} dead=1`),
    (at) => claude.start(at),
    (at) => claude.daemon(at, "auth: proactive refresh failed, signalling re-auth required"),
    (at) => claude.daemon(at, "auth: token refreshed"),
  ],
  [0, 0.01, 1, 12, 45],
);

/** A report without what depends on how its lines were spread over files. */
const withoutPlaces = (report) =>
  JSON.parse(
    JSON.stringify({ ...report, inputs: 0, notes: 0 }, (key, value) =>
      ["file", "line", "label"].includes(key) ? undefined : value,
    ),
  );

describe("for any records", () => {
  test("the states add up to the window, and each gap's bounds are in order", () =>
    holds(
      [fc.option(fc.oneof(journals, unrulyJournals)), fc.oneof(claudeLogs, argusLogs), fc.nat(3)],
      async (ticks, log, way) => {
        const files = {
          ...(ticks && { "journal.ndjson": text(ticks) }),
          ...((way > 0 || !ticks) && { "daemon.log": text(log) }),
        };
        const report = await analyze(files, way === 2 ? { until: T0 + 15_000 * MINUTE } : {});
        expectStatesToFillWindow(toJson(report));
        for (const { lastSeen, firstQuiet, lastQuiet, backAt } of report.gaps) {
          const bounds = [lastSeen, firstQuiet, lastQuiet, backAt].filter((at) => at !== null);
          expect(bounds).toEqual(bounds.toSorted((a, b) => a - b));
        }
        expect(renderTerminal(report)).not.toMatch(/NaN|undefined|Infinity/);
      },
      200,
    ));

  test("pairing is one to one, and loses no kick and no exit", () =>
    holds([argusLogs], async (lines) => {
      const { kicks, exits } = await analyze({ "daemon.log": text(lines) });
      const linesWith = (words) => lines.flatMap((line, index) => (line.includes(words) ? index + 1 : []));
      const answers = kicks.flatMap(({ exit }) => exit?.line ?? []);
      expect(kicks.map(({ line }) => line)).toEqual(linesWith("kicked_stuck"));
      expect([...answers, ...exits.map(({ line }) => line)].sort((a, b) => a - b)).toEqual(linesWith("session exited"));
      for (const { session, exit } of kicks)
        if (exit) expect(lines[exit.line - 1]).toContain(`task=${session} stopped=true`);
    }));

  test("the answer does not depend on where ranges end", () =>
    holds(
      [fc.oneof(unrulyJournals, journals, argusLogs, claudeLogs), fc.integer({ min: 40, max: 3000 })],
      async (lines, rangeSize) => {
        const files = { "input.log": text(lines) };
        expect(await analyze(files, { rangeSize })).toEqual(await analyze(files));
      },
      100,
    ));

  test("the answer does not depend on where a log was rotated, on shared lines, or on the order of the files", () =>
    holds(
      [fc.oneof(journals, argusLogs), fc.nat(), fc.nat(5), fc.boolean()],
      async (lines, place, shared, newestFirst) => {
        const cut = 1 + (place % lines.length);
        const parts = [
          ["daemon.log.1", text(lines.slice(0, cut))],
          ["daemon.log", text(lines.slice(Math.max(0, cut - shared)))],
        ];
        const rotated = await analyze(Object.fromEntries(newestFirst ? parts.toReversed() : parts));
        expect(withoutPlaces(rotated)).toEqual(withoutPlaces(await analyze({ "daemon.log": text(lines) })));
      },
      100,
    ));
});

describe.each(Object.keys(GENERATORS))("for any %s log", (format) => {
  function synthetic(seed, bytes) {
    generate(format, box.path("seed.log"), { seed, bytes, days: bytes / 1e6, eventShare: 0.2, gapShare: 0.01 });
    return readFileSync(box.path("seed.log"));
  }

  test("several threads give the very report that one gives, line numbers included", { tags: "slow" }, () => {
    needBuild();
    return holds(
      [fc.nat(), fc.integer({ min: 500, max: 5000 })],
      async (seed, rangeSize) => {
        // With this many ranges, the first thread cannot finish before the others have started.
        const files = { "input.log": synthetic(seed, 3e6) };
        const [many, one] = [await analyze(files, { threads: 3, rangeSize }), await analyze(files, { threads: 1 })];
        expect(JSON.stringify(many)).toBe(JSON.stringify(one));
      },
      1,
    );
  });

  test("damaged bytes give a report or a clear refusal, never a crash", () => {
    const whole = synthetic(1, 8000);
    const wounds = fc.array(
      fc.tuple(fc.nat(whole.length - 1), fc.constantFrom(0, 10, 13, 27, 32, 34, 48, 57, 61, 91, 92, 123, 200, 255)),
      { maxLength: 80, size: "max" },
    );
    return holds(
      [wounds, fc.nat(whole.length), fc.integer({ min: 100, max: 2000 })],
      async (changes, cutOff, rangeSize) => {
        const bytes = Buffer.from(whole.subarray(0, whole.length - (cutOff % 200)));
        for (const [at, byte] of changes) if (at < bytes.length) bytes[at] = byte;
        const attempt = (options) =>
          analyze({ "input.log": bytes }, options).catch((error) =>
            error instanceof Failure ? error.message : Promise.reject(error),
          );
        const report = await attempt({});
        expect(await attempt({ rangeSize })).toEqual(report);
        if (typeof report !== "string")
          expect(renderMarkdown(report) + renderTerminal(report)).not.toMatch(/NaN|undefined|[^\n\P{Cc}]/u);
      },
      20,
    );
  });
});
