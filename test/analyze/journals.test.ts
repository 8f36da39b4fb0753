import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { tries } from "../support/fuzz.js";
import { argus, MINUTE, minute, NOBODY, reportOn, runOn, text, tick, ticks } from "../support/logs.js";
import { sandbox } from "../support/sandbox.js";

const IDLE = { busy: [], about: { a1: { progress: 5 }, b2: { progress: 9 } } };
const BARE = { every: undefined, boot: undefined, uptime: undefined, awake: undefined };

/** Synthetic ticks of a recorder that runs every so many minutes. */
const every = (step, from, to, fields = {}) =>
  Array.from({ length: Math.floor((to - from) / step) + 1 }, (_, index) =>
    tick(from + step * index, { every: step * 60, ...fields }),
  );
const inTimeOrder = (...lines) => lines.flat().sort();
const spans = ({ gaps }) => gaps.map(({ state, lastSeen, backAt }) => [state, lastSeen, backAt]);
const labels = ({ timelines }) => timelines.map(({ label }) => label);

describe("journals of one host and fleet", () => {
  const troubled = [ticks(0, 60), ticks(65, 300, NOBODY), ticks(305, 400)];

  test.each([0, 0.01, -0.01])("that disagree are two timelines, with the twin %s minutes later", async (offset) => {
    const report = await reportOn({ "a.ndjson": every(5, offset, 400 + offset), "b.ndjson": troubled });
    expect(labels(report).sort()).toEqual(["ada (a.ndjson)", "ada (b.ndjson)"]);
    expect(spans(report)).toEqual([["quiet", minute(60), minute(305)]]);
    expect(labels(report)[report.gaps[0].timeline]).toBe("ada (b.ndjson)");
  });

  test("that disagree are told apart by line when they were put in one file", async () => {
    const report = await reportOn([ticks(0, 400), troubled]);
    expect(labels(report)).toEqual(["ada (input.log:1)", "ada (input.log:82)"]);
    expect(spans(report)).toEqual([["quiet", minute(60), minute(305)]]);
  });

  test("each keep their own rotations", async () => {
    const report = await reportOn({
      "a/beat.1": every(5, 0.01, 100.01),
      "a/beat": every(5, 105.02, 200.02),
      "b/beat.1": ticks(0, 100, NOBODY),
      "b/beat": ticks(105, 200, NOBODY),
    });
    expect(labels(report)).toEqual(["ada (b/beat)", "ada (a/beat)"]);
    expect(spans(report)).toEqual([["quiet", null, null]]);
  });

  test("are one timeline when one is a copy of the other", async () => {
    const report = await reportOn({ "a.ndjson": troubled, "copy.ndjson": troubled });
    expect(labels(report)).toEqual(["ada"]);
    expect(report.gaps).toHaveLength(1);
  });

  test("show a gap that only the faster one saw", async () => {
    const report = await reportOn({
      hourly: every(60, 0, 240),
      minute: [every(1, 0.5, 64.5), every(1, 65.5, 109.5, NOBODY), every(1, 110.5, 240.5)],
    });
    expect(spans(report)).toEqual([["quiet", minute(64.5), minute(110.5)]]);
  });

  test("lose no gap and change no cause when a healthy twin is added", () => {
    const parts = [{}, NOBODY, IDLE, { sessions: "?" }, { boot: "b2" }, { awake: 1000 }, { uptime: 1000 }, null];
    const history = fc.array(fc.tuple(fc.constantFrom(...parts), fc.integer({ min: 1, max: 12 })), { maxLength: 8 });
    const twins = fc.record({
      step: fc.constantFrom(1, 5, 60),
      offset: fc.constantFrom(0, 0.01, 2),
      sessions: fc.constantFrom(["a1", "b2"], ["a1"]),
      name: fc.constantFrom("a-twin", "z-twin"),
    });
    const check = async (pieces, cut, { step, offset, sessions, name }) => {
      // With the same instants and the same facts, it would be a fuller copy.
      fc.pre(offset > 0 || step !== 5 || sessions.length === 1);
      let at = 0;
      const lines = [[{}, 3], ...pieces, [{}, 3]].flatMap(([fields, count]) => {
        at += 5 * count;
        return fields ? ticks(at - 5 * count, at - 5, fields) : [];
      });
      const place = 1 + (cut % (lines.length - 1));
      const own = { "own.1": lines.slice(0, place), own: lines.slice(place) };
      const twin = every(step, offset - step, at + step, { sessions });
      const gapsIn = async (files) =>
        (await reportOn(files, ["--until", minute(at - 5)])).gaps.map(({ timeline, ...gap }) => gap);
      expect(await gapsIn({ ...own, [name]: twin })).toEqual(await gapsIn(own));
    };
    return fc.assert(fc.asyncProperty(history, fc.nat(), twins, check), tries(50));
  });
});

describe("the next tick is due", () => {
  test("by the faster cadence, where two recorders share a journal", async () => {
    const hourly = [0.02, 60.02, 120.02, 240.02].map((at) => tick(at, { every: 3600 }));
    const report = await reportOn(inTimeOrder(hourly, every(1, 0, 120), every(1, 200, 260)));
    expect(spans(report)).toEqual([["unobserved", minute(120.02), minute(200)]]);
  });

  test("by the faster cadence, even while the slower recorder goes on", async () => {
    const report = await reportOn(inTimeOrder(every(60, 0.5, 360.5), every(1, 0, 120), every(1, 320, 380)));
    expect(report.timelines[0].totals.unobserved).toBe(199.5 * MINUTE);
  });

  test("by the new cadence, once it was changed, and also when it is changed back", async () => {
    expect((await reportOn([every(1, 0, 30), every(60, 31, 331), every(1, 340, 400)])).gaps).toEqual([]);
  });

  test("by the cadence of the tick before a hole, and not of the one after it", async () => {
    const report = await reportOn([every(1, 0, 60), every(1440, 1500, 5820)]);
    expect(spans(report)).toEqual([["unobserved", minute(60), minute(1500)]]);
  });

  test("by the steps around it, where no tick states a cadence", async () => {
    const [fast, slow] = [every(1, 0, 300, BARE), every(5, 303, 503, BARE)];
    expect((await reportOn([fast, slow])).gaps).toEqual([]);
    const holed = await reportOn([fast, slow, every(5, 530, 560, BARE), every(1, 561, 600, BARE), tick(605, BARE)]);
    expect(spans(holed).map(([, from]) => from)).toEqual([minute(503), minute(600)]);
  });
});

describe("ticks out of order", () => {
  test.each([5, 20, 45])("give the stall that spans a rotation at minute %i of it", async (into) => {
    const older = [ticks(0, 100), ticks(105, 100 + into, IDLE)];
    const newer = [ticks(105 + into, 150, IDLE), ticks(155, 200)];
    const input = text([newer, older]);
    const piped = await sandbox().run(["-", "--json"], { launcher: "analyze", input });
    expect(spans(JSON.parse(piped.stdout))).toEqual([["stalled", minute(100), minute(155)]]);
  });

  test("because the clock was set back at a rotation are one timeline", async () => {
    const setBack = (at) => ({ at: minute(at - 60) });
    const report = await reportOn({ beat: ticks(125, 300, setBack), "beat.1": ticks(0, 120) });
    expect(report).toMatchObject({ gaps: [], timelines: [{ label: "ada" }] });
  });

  test("because two recorders raced are one timeline, and the late one is kept", async () => {
    const report = await reportOn([ticks(0, 60), tick(59.9, NOBODY)]);
    expect(labels(report)).toEqual(["ada"]);
    expect(spans(report)).toEqual([["quiet", expect.any(String), minute(60)]]);
  });
});

test("the time for which a machine was paused is unobserved, with the cause `clock`", async () => {
  const { gaps, timelines } = await reportOn([ticks(0, 60), ticks(65, 120, (at) => ({ at: minute(at + 480) }))]);
  expect(gaps).toMatchObject([{ state: "unobserved", cause: "clock", lastSeen: minute(60), backAt: minute(545) }]);
  expect(timelines[0].totals).toMatchObject({ live: 115 * MINUTE, unobserved: 485 * MINUTE });
});

describe("--session by a name that only the log knows finds the stall", () => {
  const files = {
    "beat.ndjson": ticks(0, 120, (at) => ({ sessions: ["7", "8"], busy: at < 20 ? ["7", "8"] : ["8"] })),
    "daemon.log": [
      argus.line(0, '"[hera] spawn_worker ok" orch=docs role=editor binding_id=3 task_id=7'),
      argus.start(0, "7"),
    ],
  };
  const stall = [["stalled", minute(15), null]];

  test.each(["7", "editor", "docs/editor"])("as %s", async (name) => {
    expect(spans(await reportOn(files, ["--session", name]))).toEqual(stall);
  });

  test.each([
    ["beat.ndjson", ["-", "daemon.log"]],
    ["daemon.log", ["beat.ndjson", "-"]],
  ])("with %s in a pipe", async (piped, names) => {
    const box = sandbox();
    for (const [name, lines] of Object.entries(files)) box.write(name, text(lines));
    const options = { launcher: "analyze", input: text(files[piped]) };
    expect(spans(JSON.parse((await box.run([...names, "--session", "editor", "--json"], options)).stdout))).toEqual(
      stall,
    );
  });
});

describe("actions.ndjson", () => {
  const action = (at, kind) => JSON.stringify({ v: 1, at: minute(at), action: kind, fleet: "default" });

  test("alone in a folder gives a report that says what is missing", async () => {
    const box = sandbox();
    box.write("state/actions.ndjson", text([action(0, "pause"), action(30, "resume")]));
    const { code, stdout } = await box.run(["state"], { launcher: "analyze" });
    expect(code).toBe(0);
    expect(stdout).toContain("no journal or log");
  });

  test("keeps its line numbers past blank and damaged lines, and a later release's kind is no damage", async () => {
    const lines = [`\uFEFF${action(0, "pause")}\r`, "", '{"v":1,"at', "null", action(5, "nap"), action(30, "resume")];
    const report = await reportOn({ "actions.ndjson": lines });
    expect(report.actions.map(({ line }) => line)).toEqual([1, 6]);
    expect(report.inputs).toMatchObject([{ lines: 6, skipped: 2, skippedAt: [3, 4] }]);
  });

  test("that holds only damage is refused", async () => {
    expect(await runOn({ "actions.ndjson": [action(0, "pause").slice(0, -3)] })).toMatchObject({ code: 3 });
  });
});
