import { describe, expect, test } from "vitest";
import { argus, minute, NOBODY, pairsIn, reportOn, second, tick, ticks } from "../support/logs.js";

test.each([
  ["nearer", 0.5, 1],
  ["as near", 1, 3],
  ["farther", 1.5, 3],
])("between two exits, with the earlier one %s, a kick at %s s takes the exit on line %s", async (_, at, line) => {
  const report = await reportOn([argus.exit(0), argus.kick(at), argus.exit(2)]);
  expect(pairsIn(report)).toEqual([[2, line]]);
  expect(report.exits).toMatchObject([{ line: 4 - line }]);
});

describe("ticks with no session that is proven alive", () => {
  const around = (fields) => reportOn([ticks(0, 30), ticks(35, 90, { ...NOBODY, ...fields }), ticks(95, 120)]);

  test("are quiet when every session was checked", async () => {
    expect((await around({})).gaps).toMatchObject([{ state: "quiet", firstQuiet: minute(35) }]);
  });

  test("are unknown, and not quiet, when one could not be checked", async () => {
    const { gaps, timelines } = await around({ unchecked: ["a1"] });
    expect(gaps.map(({ state }) => state)).toEqual(["unknown"]);
    expect(timelines[0].totals.quiet).toBe(0);
  });
});

describe.each([
  [30 * 60, []],
  [10 * 60, ["--min-silence", "10m"]],
])("with a shortest silence of %s s", (limit, flags) => {
  const gapsIn = async (lines, ...more) => (await reportOn(lines, [...flags, ...more])).gaps;

  test("a log's silence of just that length is a gap, and a shorter one is not", async () => {
    const silentFor = (seconds) => gapsIn([argus.status(0), argus.status(60), argus.status(60 + seconds)]);
    expect(await silentFor(limit)).toMatchObject([{ state: "silent", lastSeen: second(60), durationMs: limit * 1000 }]);
    expect(await silentFor(limit - 0.001)).toEqual([]);
  });

  test("the same holds for a silence that lasts to the end of the window", async () => {
    const silentFor = (seconds) => gapsIn([argus.status(0), argus.status(60)], "--until", second(60 + seconds));
    expect(await silentFor(limit)).toMatchObject([{ state: "silent", lastSeen: second(60) }]);
    expect(await silentFor(limit - 0.001)).toEqual([]);
  });

  test("a stall seen for just that long is a gap, and a shorter one is not", async () => {
    const idle = { busy: [], about: { a1: { progress: 1 }, b2: { progress: 1 } } };
    const end = 15 + limit / 60;
    const idleUntil = (last) => gapsIn([ticks(0, 10), ticks(15, end - 5, idle), tick(last, idle), tick(end + 5)]);
    expect(await idleUntil(end)).toMatchObject([{ state: "stalled", firstQuiet: minute(15), lastQuiet: minute(end) }]);
    expect(await idleUntil(end - 1 / 60)).toEqual([]);
  });
});
