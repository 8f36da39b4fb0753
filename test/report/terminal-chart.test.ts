import { describe, expect, test } from "vitest";
import { abbreviate } from "../../src/wording/abbreviate.js";
import { manyKicks, sample } from "../support/html.js";
import { argus, minute, runOn, ticks } from "../support/logs.js";

const printed = async (files, flags) => (await runOn(files, flags)).stdout;

describe("the terminal's kicks", () => {
  test("are counted per round interval, which begins at a round time", async () => {
    // One kick every five minutes is six in each half hour, and seven in some of any longer interval.
    expect(await printed(manyKicks(300))).toMatch(/^kicks per 30m\n +6 ┤─{50,}\n/m);
    expect(await printed({}, [sample("daemon.log")])).toMatch(/^kicks per 1h$/m);
  });

  test("at either end of the window are drawn", async () => {
    const burst = (from) => [0, 1, 2, 3].map((index) => argus.kick(from + index / 10, `${from}${index}`));
    const [, top] = /^kicks per .*\n(.*)/m.exec(await printed([burst(1799), burst(90_000)]));
    expect(top).toMatch(/ 4 ┤─╮ +╭$/);
  });

  test("are told one by one, with no chart, when they are a handful", async () => {
    const text = await printed(manyKicks(5));
    expect(text).not.toMatch(/kicks per|By worker/);
    expect(text.match(/exit status 143 after 1s/g)).toHaveLength(5);
  });
});

test("a session lost before the window is marked as lost, and not as running", async () => {
  const text = await printed({}, [sample("overnight"), "--since", "2026-08-28T05:00", "--until", "2026-08-28T12:00"]);
  expect(text).toMatch(/^coordinator +│!$/m);
  expect(text).toMatch(/^! lost/m);
  expect(text).toContain("5 sessions: coordinator, cart-tax");
});

test("one service on three hosts has three names, and each crash is on its own lane", async () => {
  const lines = ["ada", "bo", "cy"].flatMap((host, index) => [
    `${minute(index)} ${host} systemd[1]: Started api.service.`,
    `${minute(10 + 5 * index)} ${host} systemd[1]: api.service: Main process exited, code=exited, status=1/FAILURE`,
  ]);
  const lanes = (await printed(lines.sort())).match(/^\w+\/api\S* +│.*/gm);
  expect(lanes.map((lane) => [lane.split("/")[0], lane.match(/x/g).length]).sort()).toEqual([
    ["ada", 1],
    ["bo", 1],
    ["cy", 1],
  ]);
});

test("a gap across a change of the clocks has offsets, in the terminal and in Markdown", async () => {
  const lines = ["00:30:00", "00:33:20", "01:26:40", "01:30:00"].map((time) => `2026-10-25T${time}Z served`);
  expect(await printed(lines, ["--tz", "Europe/London"])).toContain("2026-10-25 01:33 +01:00 → 01:26 +00:00");
  expect(await printed(lines, ["--tz", "Europe/London", "--markdown"])).toMatch(/01:33:20 \+01:00 \| 01:26:40 \+00:00/);
});

test("hosts whose names differ only in the middle have labels that differ", async () => {
  const journals = [231, 232].map((last) => ticks(0, 20, { host: `ip-10-0-12-${last}.eu-west-1.compute.internal` }));
  expect((await printed(journals)).match(/^ip-10-0-12-23\d.* │█/gm)).toHaveLength(2);
});

test.each([
  [["/srv/blue/releases/current/api.log", "/srv/green/releases/current/api.log"]],
  [["a-very-long-worker-name-1-of-the-pool", "a-very-long-worker-name-2-of-the-pool"]],
  [["a-very-long-worker-name", "a-very-long-worker-name-two"]],
  [["0123456789abcdef0123456789abcdef", "0123456789abcdef0123X56789abcdef"]],
  [["host-1.example.com/api", "host-1.example.com/web", "host-2.example.com/api", "host-2.example.com/web"]],
])("abbreviated, %j fit and still differ", (labels) => {
  const short = abbreviate(labels, 16);
  expect(new Set(short).size).toBe(labels.length);
  expect(Math.max(...short.map(({ length }) => length))).toBeLessThanOrEqual(16);
});
