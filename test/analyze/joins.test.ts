import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { tries } from "../support/fuzz.js";
import { claude, MINUTE, minute, NOBODY, reportOn, runOn, ticks } from "../support/logs.js";
import { unit } from "../support/supervisor-lines.js";

const chatter = (from, to, step = 5) =>
  Array.from(
    { length: Math.floor((to - from) / step) + 1 },
    (_, index) => `${minute(from + step * index)} INFO served`,
  );
const night = [ticks(0, 130), ticks(135, 300, NOBODY), ticks(305, 400)];
const upgradeOf = (id) => [claude.start(0), claude.bg(1, `spawned ${id} (shell)`), claude.shutdown(132, "upgrade", 1)];
const ALL_CLEAR = /^(?:No gap|There is no silence)/;

test("the kicks of one service on two hosts are counted for each", async () => {
  const logOf = (host, kicks) =>
    [unit.start(0), ...kicks.flatMap((at) => [unit.kick(at), unit.stopped(at + 1), unit.start(at + 2)])].map((line) =>
      line.replace(" box ", ` ${host} `),
    );
  const { pairing } = await reportOn({ "ada.log": logOf("ada", [10, 20]), "bob.log": logOf("bob", [15]) });
  expect(pairing.byGroup).toEqual([
    { group: "ada", kicks: 2, paired: 2 },
    { group: "bob", kicks: 1, paired: 1 },
  ]);
});

describe("a gap's length", () => {
  const lost = (from, to, id) => [
    claude.shutdown(from, "upgrade", 1),
    claude.start(to),
    claude.bg(to, "adopt: adopted=0 respawned=0 dead=1"),
    claude.bg(to + 0.01, `spawned ${id} (shell)`),
  ];

  test("is the whole gap, of which a part is proven, and the longest leads", async () => {
    const short = [claude.shutdown(722, "signal", 0), claude.start(724), claude.bg(724, "spawned c3 (shell)")];
    const { gaps, lead, summary } = await reportOn([claude.bg(0, "spawned a1 (shell)"), lost(10, 720, "b2"), short]);
    expect(gaps[lead]).toMatchObject({ durationMs: 710 * MINUTE + 600, provenMs: 600 });
    expect(summary).toContain("11h 50m");
  });
});

describe("a log joins a journal", () => {
  test("when they share a session", async () => {
    const report = await reportOn({ "heartbeat.ndjson": night, "elsewhere/daemon.log": upgradeOf("a1") });
    expect(report).toMatchObject({ timelines: { length: 1 }, gaps: [{ cause: "shutdown" }] });
  });

  test("not when it names only other sessions, though it lies in the same folder", async () => {
    const { gaps, timelines } = await reportOn({ "heartbeat.ndjson": night, "daemon.log": upgradeOf("z9") });
    expect(timelines).toHaveLength(2);
    expect(gaps.filter(({ timeline }) => timeline === 0)).toMatchObject([
      { state: "quiet", cause: null, lastSeen: minute(130), firstQuiet: minute(135) },
    ]);
  });

  test.each([
    ["daemon.log", 1],
    ["elsewhere/daemon.log", 2],
  ])("that names no session only from its own folder: %s", async (name, count) => {
    const log = [claude.start(0), claude.shutdown(132, "upgrade", 1)];
    expect((await reportOn({ "heartbeat.ndjson": night, [name]: log })).timelines).toHaveLength(count);
  });

  test("and still tells of what it saw after the last tick", async () => {
    const log = [claude.bg(1, "spawned a1 (shell)"), claude.shutdown(200, "signal", 0), claude.start(300)];
    const { gaps } = await reportOn({ "heartbeat.ndjson": ticks(0, 60), "daemon.log": log });
    expect(gaps.filter(({ finding }) => finding)).toMatchObject([{ cause: "shutdown", firstQuiet: minute(200) }]);
  });
});

describe("a record that ends before the others", () => {
  test("is an ongoing silence, if it is a log that chatters", async () => {
    const { gaps, summary } = await reportOn({ "api.log": chatter(0, 1400), "worker.log": chatter(0, 115) });
    expect(gaps).toMatchObject([{ state: "silent", lastSeen: minute(115), backAt: null, durationMs: 1285 * MINUTE }]);
    expect(summary).toContain("worker.log");
  });

  test("is no finding, if it is a journal beside an unrelated log", async () => {
    const report = await reportOn({ "heartbeat.ndjson": ticks(0, 100), "nginx.log": chatter(0, 1400) });
    expect(report).toMatchObject({ findings: 0, gaps: [] });
    expect(report.summary).not.toMatch(ALL_CLEAR);
  });

  test("is no gap if it was only copied a little earlier, and is one if it is far behind", async () => {
    const other = (to) => ticks(0, to, { host: "bob" });
    expect((await reportOn({ "a.ndjson": night, "b.ndjson": other(390) })).gaps).toMatchObject([{ host: "ada" }]);
    const { gaps, lead } = await reportOn({ "a.ndjson": night, "b.ndjson": other(350) });
    expect(gaps).toMatchObject([{ host: "ada" }, { host: "bob", state: "unobserved", backAt: null }]);
    expect(gaps[lead].host).toBe("ada");
  });
});

describe("a bridge that was down while sessions lived", () => {
  const lines = [ticks(0, 55), ticks(60, 1375, { bridge: "down", why: { bridge: "no socket" } }), ticks(1380, 1440)];

  test("is a finding, and the first sentence", async () => {
    const { bridgeOutages, summary } = await reportOn(lines);
    expect(bridgeOutages).toMatchObject([{ from: minute(60), to: minute(1380), detail: "no socket", line: 13 }]);
    expect(summary).toMatch(/^The bridge was down for 22h/);
    expect((await runOn(lines, ["--check"])).code).toBe(1);
  });

  test("is none outside the window, or during a pause", async () => {
    expect((await runOn(lines, ["--check", "--since", minute(1400)])).code).toBe(0);
    expect((await runOn([ticks(0, 60, { bridge: "down", paused: true })], ["--check"])).code).toBe(0);
  });
});

describe("on seeded random records", () => {
  const settings = tries(15);
  const span = fc
    .tuple(fc.nat(120), fc.integer({ min: 1, max: 120 }))
    .map(([from, length]) => [5 * from, 5 * (from + length)]);
  const other = fc.oneof(
    span.map(([from, to]) => chatter(from, to)),
    span.map(([from, to]) => ticks(from, to, { host: "bob", sessions: ["x7"], busy: ["x7"] })),
    span.map(([from, to]) => [claude.bg(from, "spawned z9 (shell)"), claude.shutdown(to, "signal", 0)]),
  );
  const subject = fc.oneof(
    fc.constant({ "heartbeat.ndjson": night, "daemon.log": upgradeOf("a1") }),
    fc.constant({ "heartbeat.ndjson": night }),
    fc.constant({ "daemon.log": upgradeOf("a1") }),
    span.map(([from, to]) => ({ "worker.log": [chatter(0, from), chatter(to + 30, to + 60)] })),
  );
  const essence = ({ state, cause, lastSeen, backAt }) => ({ state, cause, lastSeen, backAt });

  test("an unrelated file or a healthy twin never removes a gap or changes its cause", async () => {
    const twin = span.map(([from, to]) => ticks(from, to));
    const property = fc.asyncProperty(subject, other, twin, fc.boolean(), async (files, unrelated, healthy, isTwin) => {
      const alone = await reportOn(files);
      const together = await reportOn({
        ...files,
        "added.log": isTwin && "heartbeat.ndjson" in files ? healthy : unrelated,
      });
      expect(together.gaps.map(essence)).toEqual(expect.arrayContaining(alone.gaps.map(essence)));
    });
    await fc.assert(property, settings);
  });

  test("the all-clear appears just when every timeline has evidence for the whole window", async () => {
    const shift = fc.constantFrom(0, 0, 45, 600);
    const property = fc.asyncProperty(shift, shift, fc.boolean(), async (late, early, isJournal) => {
      const second = isJournal ? ticks(late, 1400 - early, { host: "bob" }) : chatter(late, 1400 - early);
      const { summary } = await reportOn({ "heartbeat.ndjson": ticks(0, 1400), "second.log": second });
      expect(ALL_CLEAR.test(summary)).toBe(late === 0 && early === 0);
    });
    await fc.assert(property, settings);
  });
});
