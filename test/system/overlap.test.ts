import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";

test("the journal holds every tick of 200 overlapping recorders, whole", async () => {
  const box = sandbox();
  box.configure({ source: { type: "argus" } });
  // Each is told apart by the cadence that it states.
  const numbers = Array.from({ length: 200 }, (_, index) => index + 1);
  const results = await Promise.all(
    numbers.map((number) => box.spawn(["heartbeat", "--once", "--every", `${number}s`])),
  );
  expect(results.filter(({ code }) => code !== 0)).toEqual([]);
  const recorded = box.ticks().map(({ every }) => every);
  expect(recorded.sort((a, b) => a - b)).toEqual(numbers);
});
