import { rmSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { buildReport } from "../../src/analysis/build-report.js";
import { toData } from "../../src/app/analyze.js";
import { readFiles } from "../../src/logs/read-files.js";
import { tries } from "../support/fuzz.js";
import { claude, MINUTE, minute, NOBODY, T0, text, tick } from "../support/logs.js";
import { sandbox } from "../support/sandbox.js";
import { supervisord } from "../support/supervisor-lines.js";

const box = sandbox();
const OPTIONS = { zone: "UTC", zoneIsGiven: true, minSilenceMs: 30 * MINUTE, now: T0 + 400 * 1440 * MINUTE };

/** Each gives the fields of the next tick alone, or what changes in the fleet from then on. */
const MISHAPS = [
  () => ({ once: NOBODY }),
  () => ({ once: { open: "?" } }),
  () => ({ once: { busy: [] } }),
  () => ({ once: { sessions: [], unchecked: ["s1"] } }),
  () => ({ once: { every: 60 } }),
  ({ at }) => ({ once: { at: minute(at + 9000) } }),
  ({ at }) => ({ at: at + 200 }),
  ({ at }) => ({ at: at - 100 }),
  ({ clockLead }) => ({ clockLead: clockLead + 90 }),
  ({ clockLead }) => ({ clockLead: clockLead - 90 }),
  ({ boot }) => ({ boot: `${boot}b` }),
  ({ bridge }) => ({ bridge: bridge === "up" ? "down" : "up" }),
];

/** A synthetic fleet whose sessions, processes or open count change at nearly every tick. */
function busyJournal(spells) {
  const fleet = { at: 10_000, clockLead: 0, boot: "b", bridge: "up" };
  return spells.flatMap(([length, mishap]) => {
    const { once, ...changes } = mishap(fleet);
    Object.assign(fleet, changes);
    return Array.from({ length }, (_, index) => {
      fleet.at += 5;
      const { at, clockLead, boot, bridge } = fleet;
      const sessions = ["lead", `s${Math.floor(at / 15)}`, ...(at % 35 === 0 ? ["guest"] : [])];
      const about = { lead: { name: "lead", started: `${Math.floor(at / 100)}` } };
      const usual = { at: minute(at + clockLead), sessions, about, open: at % 4, busy: ["lead"], boot, bridge };
      return tick(at, { ...usual, ...(index === 0 && once) });
    });
  });
}

async function analyze(files, options) {
  for (const name of Object.keys(files)) rmSync(box.path(name), { force: true });
  const requests = Object.entries(files).map(([name, lines]) => ({ path: box.write(name, text(lines)), named: true }));
  const records = await readFiles(requests, { ...OPTIONS, ...options });
  const interims = records.journals.flatMap(({ ticks }) => ticks.filter(({ interim }) => interim)).length;
  return { interims, report: toData(buildReport(records, { ...OPTIONS, ...options })) };
}

test("a report is the same whether a working fleet's rows are kept as numbers or as objects", async () => {
  const spells = fc.array(fc.tuple(fc.integer({ min: 1, max: 60 }), fc.constantFrom(...MISHAPS)), {
    minLength: 2,
    maxLength: 5,
  });
  const log = [claude.start(10_001), claude.bg(10_002, "spawned lead (shell)"), claude.shutdown(10_151, "signal", 0)];
  const stopped = [
    supervisord(600_000, "supervisord started with pid 7"),
    supervisord(600_001, "spawned: 'guest' with pid 8"),
    supervisord(612_000, "exited: guest (exit status 1; not expected)"),
  ];
  const ways = [
    (lines) => [{ "j.ndjson": lines, "supervisord.log": stopped }],
    (lines) => [{ "j.ndjson": lines }],
    (lines) => [{ "j.ndjson": lines }, { since: T0 + 10_222 * MINUTE }],
    (lines) => [{ "j.ndjson": lines }, { session: "lead" }],
    (lines) => [{ "j.ndjson": lines, "daemon.log": log }],
    (lines) => [{ "j.ndjson.1": lines.slice(0, 70), "j.ndjson": lines.slice(70) }],
    (lines) => [{ "j.ndjson.1": lines.slice(0, 90), "j.ndjson": lines.slice(40) }],
  ];
  let withInterims = 0;
  const property = fc.asyncProperty(spells, fc.constantFrom(...ways), async (own, way) => {
    const [files, options] = way(busyJournal([[80, () => ({})], ...own]));
    // So short a range is all ends, which are never kept as numbers.
    const [whole, inPieces] = [await analyze(files, options), await analyze(files, { ...options, rangeSize: 4000 })];
    expect([inPieces.interims, inPieces.report]).toEqual([0, whole.report]);
    withInterims += Number(whole.interims > 0);
  });
  // The clock steps forward by less than a tick, and back again, so the rows between are moved.
  const excursion = [2, 0].map((clockLead) => [40, () => ({ clockLead })]);
  await fc.assert(property, { ...tries(80), examples: [[excursion, ways[1]]] });
  expect(withInterims).toBeGreaterThan(10);
});
