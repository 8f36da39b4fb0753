import { describe, expect, test } from "vitest";
import { manyKicks, sample } from "../support/html.js";
import { argus, reportOn, runOn } from "../support/logs.js";

const printed = async (files, flags) => (await runOn(files, flags)).stdout;

describe("the terminal", () => {
  test("tells a stop that ended with its gap once, as the gap, and any other as a stop", async () => {
    const text = (await printed({}, [sample("agents")])).replace(/\s+/g, " ");
    expect(text).toMatch(/ Gaps [^A-Z]*a usage limit was reached; reset at 03:00/);
    expect(text.match(/ Stops (.*) Time lost /)[1].match(/down for [^:]*: [a-z ]+[a-z](?= )/g)).toEqual([
      "down for 1h 39m: a tool call was pending",
    ]);
  });

  test("draws a stop on its session's lane", async () => {
    expect(await printed({}, [sample("agents")])).toMatch(/^web\/\w+ │─+░+─+░+─+$/m);
  });
});

test("the session that the summary tells of has the first lane, before one with more kicks", async () => {
  const said = (time, message) => `2026-08-28 00:${time},000 INFO ${message}`;
  const spawn = (time, name) => said(time, `spawned: '${name}' with pid 7`);
  const restart = (minute) => [
    said(`0${minute}:00`, "waiting for api to stop"),
    said(`0${minute}:01`, "stopped: api (terminated by SIGTERM)"),
    spawn(`0${minute}:02`, "api"),
  ];
  const { lanes, summary } = await reportOn([
    [said("00:00", "supervisord started with pid 1"), spawn("00:01", "api"), spawn("00:01", "billing")],
    said("00:02", "exited: billing (exit status 1; not expected)"),
    said("00:03", "gave up: billing entered FATAL state, too many start retries too quickly"),
    [1, 2, 3].map(restart),
  ]);
  expect(summary).toMatch(/^billing /);
  expect(lanes.map(({ session }) => session)).toEqual(["billing", "api"]);
});

describe("Markdown", () => {
  test("has stops, their cost and lost jobs before the kicks, and cites the summary's line", async () => {
    const text = await printed({}, [sample("agents"), "--markdown"]);
    expect(text.match(/(?<=^### ).*/gm).slice(0, 5)).toEqual([
      "Timeline",
      "Stops",
      "Time lost to each cause",
      "Background jobs that were lost",
      "Kicks",
    ]);
    expect(text).toMatch(/The first sentence rests on \S+a41c9e07\S+:20\./);
    expect(text).not.toContain("<details>");
  });

  test("folds the tables of many kicks, and keeps the first and the last of them", async () => {
    const text = await printed([manyKicks(40), argus.status(12_000)], ["--markdown"]);
    const [folded] = text.match(/<details>.*<\/details>/s);
    expect(folded).toMatch(/\| input\.log:2 \|.*\| input\.log:119 \|.*30 more not shown/s);
  });
});
