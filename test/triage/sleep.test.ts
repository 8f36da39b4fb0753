import { mkdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ageOf, allSleeps } from "../../src/app/triage/ages.js";
import { firstmateFleet, HOURS, MINUTES } from "../support/triage.js";

const NIGHT = 8 * HOURS;

describe.runIf(process.platform === "linux")("after a night's sleep", () => {
  function setUp() {
    const fleet = firstmateFleet();
    fleet.box.hostSlept(NIGHT);
    return fleet;
  }

  test("every age is less that sleep, though no tick has been taken since", async () => {
    const { box, addLive, addDead, write } = setUp();
    await addLive("a-busy", { state: "busy", since: NIGHT + 20 * MINUTES });
    await addLive("b-idle", { since: NIGHT + 20 * MINUTES });
    write("state/b-idle.inbox/001.msg", "", NIGHT + 2 * MINUTES);
    await addLive("c-spins", { state: "busy", since: NIGHT + 70 * MINUTES });
    addDead("d-new", { age: NIGHT + 20 });
    await box.journalOf([NIGHT + 2 * HOURS], [NIGHT + 10]);
    const { workers } = await box.json("triage");
    expect(workers.map(({ verdict }) => verdict)).toEqual(["working", "idle", "suspect", "starting"]);
    expect(workers[0].evidence[0]).toMatch(/for 20m.* \(not counting 8h of sleep\)/);
  });

  test("a sleep that ended before the turn began is not subtracted from it", async () => {
    const { box, addLive } = setUp();
    await addLive("api", { state: "busy", since: 70 * MINUTES });
    await box.journalOf([2 * HOURS, NIGHT]);
    expect((await box.verdictOf("api")).verdict).toBe("suspect");
  });

  test.each([
    ["no journal", () => {}],
    [
      "a journal that ends before this boot",
      (box) => box.journalOf([300 * HOURS, 0, { boot: "0ld", uptime: 9, awake: 9 }]),
    ],
  ])("with %s an age is a range, and only its low end accuses", async (_, record) => {
    const { box, addLive, addDead } = setUp();
    await addLive("maybe", { state: "busy", since: NIGHT + 20 * MINUTES });
    await addLive("surely", { state: "busy", since: NIGHT + 70 * MINUTES });
    addDead("died", { age: 10 * MINUTES });
    await record(box);
    const [died, maybe, surely] = (await box.json("triage")).workers;
    expect([died.verdict, maybe.verdict, surely.verdict]).toEqual(["dead", "working", "suspect"]);
    expect(maybe.evidence[0]).toMatch(/for 20m.* to 8h 2\dm \(the host may have slept\)/);
    expect(maybe.notKnown).toContainEqual(expect.stringContaining("Whether it is overdue"));
  });
});

test("an unreadable journal is named, and the verdicts are given without it", async () => {
  const { box, addDead } = firstmateFleet();
  addDead("api");
  mkdirSync(box.journal, { recursive: true });
  expect(await box.json("triage")).toMatchObject({
    notes: [expect.stringContaining("heartbeat.ndjson")],
    workers: [{ verdict: "dead" }],
  });
});

test("macOS's last sleep is subtracted once, whether or not the journal has it", () => {
  const clocks = { uptime: 9, awake: "?", slept: 2000, woke: 7000 };
  for (const recorded of [[], [{ from: 1900, to: 7100, sleptMs: 5000 }]]) {
    const age = ageOf(1000, 8000, allSleeps(recorded, 0, clocks, 8000));
    expect(age).toEqual({ leastMs: 2000, mostMs: 2000, sleptMs: 5000 });
  }
});
