import { describe, expect, test } from "vitest";
import { htmlOn, manyKicks } from "../support/html.js";
import { NOBODY, reportOn, runOn, ticks } from "../support/logs.js";

describe("a column of the page", () => {
  test("is text where it holds names, even names that look like a length or a place", async () => {
    for (const name of ["5m", "db:5432"]) {
      const session = (started) => ({ sessions: ["w1"], about: { w1: { name, started } } });
      const { source } = await htmlOn([ticks(0, 20, session("1")), ticks(25, 40, session("2"))]);
      expect(source).toContain(`<td class="text" data-header="Worker">${name}</td>`);
    }
  });

  test("has a bar where it tallies kicks", async () => {
    const { source } = await htmlOn(manyKicks(6));
    expect(source).toMatch(/<td class="tally" data-header="Kicks"[^>]*><span class="bar">.*?width="100.0%"/);
  });
});

test("of too many timelines, the terminal and the page both keep the one that the summary tells of", async () => {
  const files = { "down.ndjson": [ticks(0, 550, { host: "down" }), ticks(555, 600, { ...NOBODY, host: "down" })] };
  // Each of the others is longer in gaps, in many short ones.
  for (let index = 0; index < 61; index++) {
    const host = `h${index}`;
    files[`${host}.ndjson`] = [0, 100, 200, 300, 400, 500].map((from) => [
      ticks(from, from + 30, { host }),
      ticks(from + 35, from + 50, { ...NOBODY, host }),
      ticks(from + 55, from + (from === 500 ? 100 : 95), { host }),
    ]);
  }
  const { gaps, lead, timelines } = await reportOn(files);
  expect(timelines[gaps[lead].timeline].label).toBe("down");
  expect((await runOn(files)).stdout).toMatch(/^down +│█/m);
  expect((await htmlOn(files)).rows).toContainEqual(expect.objectContaining({ kind: "strip", label: "down" }));
});
