import { expect, test } from "vitest";
import { record, STEADY, writeJournal } from "../support/recording.js";
import { sandbox } from "../support/sandbox.js";

const listing = (lines) => ({
  host: "ada",
  source: { ...STEADY, sessions: ["printf", lines] },
  open: { run: "echo 3", read: "number" },
});
const json = async (box, ...args) => JSON.parse((await box.run([...args, "--json"])).stdout);
const lastMinutes = (count, fields) =>
  Array.from({ length: count / 5 }, (_, index) => [count - 5 * index, fields(index)]);

test("a fourth column is progress, and text that could be private is kept only as a hash", async () => {
  const box = sandbox();
  const tick = await record(box, listing(`a\tA\t${process.pid}\t42\nb\t\t\t9fceb02\r\nc\tC\t\tpassword is s3cret\n`));
  const hash = expect.stringMatching(/^[\da-f]{16}$/);
  expect(tick.about).toMatchObject({ a: { progress: 42 }, b: { progress: "9fceb02" }, c: { progress: hash } });
  expect(tick).not.toHaveProperty("busy");
  expect((await record(box, listing("a\tA\t\t42\nb\tB\t\t\n"))).busy).toBe("?");
});

test.each([
  ["a number that stands", () => 7, "7", "stalled"],
  ["a word that stands", () => "abc", "abc", "stalled"],
  ["a number that moves", (index) => index, "99", "live"],
  ["a word that moves", (index) => `c${index}`, "abc", "live"],
])("progress that is %s", async (_, progress, now, state) => {
  const box = sandbox();
  box.configure(listing(`w1\t\t\t${now}`));
  writeJournal(
    box,
    lastMinutes(60, (index) => ({ about: { w1: { progress: progress(index) } } })),
  );
  expect((await json(box, "status")).state).toBe(state);
  const { gaps, unknowns } = await json(box, "analyze");
  expect(gaps.map((gap) => gap.state)).toEqual(state === "live" ? [] : [state]);
  expect(unknowns.join()).not.toMatch(/stalled/);
});

test("a stall that follows a long run of progress begins between its last two ticks", async () => {
  const box = sandbox();
  const ticks = writeJournal(
    box,
    lastMinutes(120, (index) => ({ about: { w1: { progress: Math.min(index, 12) } } })),
  );
  expect((await json(box, "analyze", box.journal)).gaps).toMatchObject([
    { lastSeen: ticks[11].at, firstQuiet: ticks[12].at },
  ]);
});

test("minSilence sets the shortest stall for status and a bare analyze, unless the flag is given", async () => {
  const box = sandbox();
  box.configure({ ...listing("w1\t\t\t7"), minSilence: "10m" });
  writeJournal(
    box,
    lastMinutes(20, () => ({ about: { w1: { progress: 7 } } })),
  );
  expect((await json(box, "status")).state).toBe("stalled");
  expect((await json(box, "analyze")).gaps).toHaveLength(1);
  expect((await json(box, "analyze", "--min-silence", "30m")).gaps).toEqual([]);
  expect((await json(box, "analyze", box.journal)).gaps).toEqual([]);
});

test("a source that cannot show a stall says so in status, analyze and triage", async () => {
  const box = sandbox();
  await record(box, listing("w1"));
  expect((await box.run(["status"])).stdout).toContain("? stalls: A hang looks like work");
  expect((await json(box, "analyze")).unknowns).toContainEqual(expect.stringMatching(/^Whether .* stalled/));
  expect((await json(box, "triage")).workers[0].notKnown).toContainEqual(
    expect.stringMatching(/^Whether it has stalled/),
  );
});

test("triage says that the fleet is stalled, though no worker has rested long enough to be suspect", async () => {
  const box = sandbox();
  const source = { type: "command", bridge: ["true"], sessions: ["echo", "w1\tcoder\t\t7"] };
  box.configure({ host: "ada", source, open: { run: "echo 3", read: "number" }, minSilence: "10m" });
  writeJournal(
    box,
    [15, 10, 5].map((ago) => [ago, { about: { w1: { name: "coder", progress: 7 } } }]),
  );
  expect((await box.run(["triage"])).stdout).toContain("The fleet as a whole has been stalled for 15m");
});
