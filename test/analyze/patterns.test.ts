import { DateTime } from "luxon";
import { describe, expect, test } from "vitest";
import { seededRandom } from "../../bench/generators/random.mjs";
import { findRhythms } from "../../src/analysis/patterns/rhythms.js";
import { FUZZ } from "../support/fuzz.js";
import { argus, NOBODY, reportOn, runOn, ticks } from "../support/logs.js";

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
const AUGUST = Date.parse("2026-08-01T00:00:00Z");

function seeded(seed) {
  const { next } = seededRandom(seed);
  return (low = 0, high = 1) => low + next() * (high - low);
}
const many = (count, make) => Array.from({ length: Math.round(count) }, (_, index) => make(index)).flat();
const inOrder = (times) => times.map((at) => Math.round(at / SECOND) * SECOND).sort((a, b) => a - b);
/** With the allowance of a report that has one series and no other to share it with. */
const rhythmsOf = (times, options = {}) =>
  findRhythms(inOrder(times), {
    ...{ allowed: 0.005, grainMs: SECOND, burstMs: 10 * SECOND, timeOfDay: (at) => at % DAY },
    ...options,
  });

describe("chance makes no pattern", () => {
  const size = (random) => 4 * 250 ** random();
  const day = (random, days) => Math.floor(random(0, days)) * DAY;
  const loop = (random, from) => {
    const pause = random(1, 120) * SECOND;
    let at = from;
    return many(random(3, 60), () => (at += pause * random(0.3, 1.7)));
  };
  const KINDS = {
    "at any time": (random, days) => many(size(random), () => random(0, days * DAY)),
    "in office hours": (random, days) => many(size(random), () => day(random, days) + random(9, 17) * HOUR),
    "in office hours with a lunch break": (random, days) =>
      many(size(random), () => day(random, days) + (random() < 0.45 ? random(9, 12) : random(13, 17)) * HOUR),
    "once each working day": (random, days) =>
      many(days, (own) => (own % 7 < 5 ? own * DAY + random(9, 17) * HOUR : [])),
    "all through office hours": (random) => many(10, (own) => many(200, () => own * DAY + random(9, 17) * HOUR)),
    "in loops": (random, days) => many(random(1, 20), () => loop(random, random(0, days * DAY))),
    "in loops in office hours": (random, days) =>
      many(random(1, 20), () => loop(random, day(random, days) + random(9, 17) * HOUR)),
    "on a few bad days": (random, days) =>
      many(random(1, 6), () => {
        const from = random(0, days * DAY);
        return many(random(2, 50), () => from + random(0, 12 * HOUR));
      }),
  };
  test.each(Object.keys(KINDS))("of things that happen %s, in 99 trials out of 100", (kind) => {
    const trials = 400 * FUZZ;
    const claims = many(trials, (seed) => {
      const random = seeded(seed);
      const burstMs = seed % 2 === 0 ? 10 * SECOND : 5 * MINUTE;
      return rhythmsOf(KINDS[kind](random, random(4, 90)), { burstMs }).slice(0, 1);
    });
    expect(claims.length).toBeLessThanOrEqual(trials / 100);
  });

  test("of gaps that hourly ticks can date only to the hour", () => {
    const claims = many(400, (seed) => {
      const random = seeded(seed);
      const times = many(random(4, 12), () => Math.floor(random(0, 7)) * DAY + Math.floor(random(9, 17)) * HOUR);
      return rhythmsOf([...new Set(times)], { grainMs: HOUR });
    });
    expect(claims.length).toBeLessThanOrEqual(4);
  });

  test("among 300 sessions that are each kicked at random", async () => {
    const random = seeded(1);
    const kicks = many(3000, () => [[Math.round(random(0, 14 * 86_400)), `${Math.floor(random(0, 300))}`]]);
    const lines = kicks.sort(([a], [b]) => a - b).map(([at, task]) => argus.kick(at, task));
    const { patterns, pairing } = await reportOn(lines, ["--min-silence", "30d"]);
    expect({ kicks: pairing.kicks, patterns }).toEqual({ kicks: 3000, patterns: [] });
  });
});

describe("a planted pattern is found in 95 trials out of 100", () => {
  const PLANTED = {
    "7 nights within 5 minutes": [DAY, (random) => many(7, (own) => own * DAY + 3 * HOUR + random(0, 5 * MINUTE))],
    "7 nights around midnight": [DAY, (random) => many(7, (own) => (own + 1) * DAY + random(-2, 2) * MINUTE)],
    "30 nights within 20 minutes, a third missed, among 30 others": [
      DAY,
      (random) => [
        ...many(30, (own) => (random() < 0.33 ? [] : own * DAY + 3 * HOUR + random(0, 20 * MINUTE))),
        ...many(30, () => random(0, 30 * DAY)),
      ],
    ],
    "10 nights of a loop": [DAY, (random) => many(10, (own) => many(40, () => own * DAY + random(0, 6 * MINUTE)))],
    "30 times every 7h, give or take 5 minutes, a fifth missed, among 4 others": [
      7 * HOUR,
      (random) => [
        ...many(30, (own) => (random() < 0.2 ? [] : (own + 1) * 7 * HOUR + random(-5, 5) * MINUTE)),
        ...many(4, () => random(0, 200 * HOUR)),
      ],
    ],
    "25 times, each 47 minutes after the last, give or take 2": [
      47 * MINUTE,
      (random) => {
        let at = 0;
        return many(25, () => (at += random(45, 49) * MINUTE));
      },
    ],
  };
  test.each(Object.keys(PLANTED))("%s", (name) => {
    const [everyMs, plant] = PLANTED[name];
    const found = many(200, (seed) => rhythmsOf(plant(seeded(seed))).slice(0, 1));
    expect(found.filter((rhythm) => Math.abs(rhythm.everyMs / everyMs - 1) < 0.03).length).toBeGreaterThanOrEqual(190);
  });
});

/** A synthetic plain log with a line every 10 minutes, which says nothing for an hour from each of these instants. */
function plainLog(from, days, silences) {
  const lines = many(days * 144, (step) => from + step * 10 * MINUTE).filter((at) =>
    silences.every((silence) => at < silence || at > silence + HOUR),
  );
  return inOrder([...lines, ...silences]).map((at) => `${new Date(at).toISOString()} INFO working`);
}
const NIGHTS = [55.2, 57, 59.5, 56, 58, 55.9, 57.7].map(
  (at, night) => AUGUST + (14 + night) * DAY + 2 * HOUR + at * MINUTE,
);

describe("the report", () => {
  test("tells of a nightly silence, and that it stopped, in place of the count of other gaps", async () => {
    const { summary, patterns } = await reportOn(plainLog(AUGUST, 28, NIGHTS));
    const says = "The log fell silent 7 times, each time between 02:55 and 03:00; not since 21 Aug.";
    expect(summary.slice(-says.length)).toBe(says);
    expect(patterns).toMatchObject([
      {
        ...{ of: "gaps", kind: "daily", session: null, count: 7, outOf: 7, stopped: true, says },
        ...{ from: "2026-08-15T02:55:12.000Z", to: "2026-08-21T02:57:42.000Z" },
        timeOfDay: { from: "02:55", to: "03:00" },
      },
    ]);
  });

  test("does not say that it stopped when the log ends, however late the window does", async () => {
    const { patterns } = await reportOn(plainLog(AUGUST, 22, NIGHTS), ["--until", "2026-09-30"]);
    expect(patterns).toMatchObject([{ stopped: false, says: expect.stringMatching(/; the last was on 21 Aug\.$/) }]);
  });

  test("does not deny a later gap that is no part of the pattern", async () => {
    const { summary } = await reportOn(plainLog(AUGUST, 28, [...NIGHTS, AUGUST + 25.6 * DAY, AUGUST + 3.4 * DAY]));
    expect(summary).toMatch(/silent 9 times, 7 of them between 02:55 and 03:00; that pattern ended on 21 Aug\. There/);
  });

  test("follows local time through a change of the clocks, and calls a fixed hour of UTC an interval", async () => {
    const first = DateTime.fromISO("2026-10-19T04:30", { zone: "Europe/Berlin" });
    const patternsOf = async (step) => {
      const silences = many(12, (night) => first.plus(step(night)).toMillis() + (night % 3) * 20 * SECOND);
      return (await reportOn(plainLog(first.toMillis() - DAY, 13, silences), ["--tz", "Europe/Berlin"])).patterns;
    };
    expect(await patternsOf((days) => ({ days }))).toMatchObject([
      { kind: "daily", count: 12, timeOfDay: { from: "04:30", to: "04:30" } },
    ]);
    expect(await patternsOf((days) => ({ hours: 24 * days }))).toMatchObject([{ kind: "interval", count: 12 }]);
  });

  const hourly = (count, make) => many(count, (hour) => [argus.status(hour * 3600), ...[make(hour * 3600)].flat()]);
  const QUIET = ["--min-silence", "2h"];

  test("adds the beat of a group of kicks to the sentence about them", async () => {
    const lines = hourly(80, (at) =>
      at % 21_600 === 0 && at < 200_000 ? [argus.kick(at + 5), argus.exit(at + 6)] : [],
    );
    const { summary, patterns } = await reportOn(lines, QUIET);
    expect(summary).toContain(". They came about every 6h; not since 06:00 on 30 Aug.");
    expect(patterns).toMatchObject([{ of: "kicks", session: "1", count: 10, everyMs: 6 * HOUR, line: 74 }]);
  });

  test("finds one session's nightly crash among the random crashes of others", async () => {
    const random = seeded(2);
    const lines = hourly(240, (at) => [
      ...(at % 86_400 === 10_800 ? [argus.crash(at + random(1, 50), "backup")] : []),
      argus.crash(at + random(60, 3599), `w${Math.floor(random(0, 12))}`),
    ]);
    const { summary, patterns } = await reportOn(lines, QUIET);
    expect(patterns).toMatchObject([{ of: "crashes", kind: "daily", session: "backup", count: 10, outOf: 10 }]);
    expect(summary).toContain("backup crashed 10 times, each time at 03:00; the last was on 6 Sep.");
  });

  test("finds one session's beat among more kicks than are searched one by one", async () => {
    const random = seeded(3);
    const others = many(40_000, () => [[random(0, 14 * 86_400), `${Math.floor(random(0, 4000))}`]]);
    const own = many(12, (beat) => [[(beat + 9) * 25_200 + random(0, 20), "steady"]]);
    const lines = [...others, ...own].sort(([a], [b]) => a - b).map(([at, task]) => argus.kick(at, task));
    const { patterns } = await reportOn(lines);
    expect(patterns).toMatchObject([{ session: "steady", kind: "interval", count: 12, stopped: true }]);
  });

  test("tells a nightly crash loop once, and then how it recurs", async () => {
    const lines = hourly(240, (at) => (at % 86_400 === 7200 ? many(5, (step) => argus.crash(at + 9 + 10 * step)) : []));
    const { summary, crashLoops } = await reportOn(lines, QUIET);
    expect([crashLoops.length, summary.match(/crash loop/g).length]).toEqual([10, 1]);
    expect(summary).toContain("1 crashed 50 times, each time at 02:00, on 10 days; the last was on 6 Sep.");
  });

  test("lists once what all sessions share", async () => {
    const lines = hourly(200, (at) =>
      at % 86_400 === 0 ? many(5, (task) => argus.kick(at + task + 1, `${task}`)) : [],
    );
    expect((await reportOn(lines, QUIET)).patterns).toMatchObject([{ session: null, count: 45, occurrences: 9 }]);
  });

  const nightlyOutage = ticks(0, 9 * 1440, (at) => (at % 1440 >= 180 && at % 1440 < 240 ? NOBODY : {}));

  test("tells a nightly outage as a pattern, and not as nine findings", async () => {
    const { summary, findings } = await reportOn(nightlyOutage);
    expect(summary).toContain("The fleet went down 9 times, each time at 03:00; the last was on 5 Sep.");
    expect([summary.match(/went quiet/g).length, summary.includes("lesser"), findings]).toEqual([2, false, 9]);
  });

  test.each([[[]], [["--markdown"]]])("lists the pattern beside its line with %j", async (flags) => {
    const { stdout } = await runOn(nightlyOutage, flags, { env: { COLUMNS: "160" } });
    expect(stdout).toMatch(/(?:Recurs +|\| )The fleet went down 9 times.*input\.log:\d+/);
  });
});
