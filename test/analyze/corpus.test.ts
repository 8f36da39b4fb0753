// Real public logs, which are not part of this repository. $QUIETGAP_CORPUS names their folder.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { needBuild } from "../support/built.js";
import { pairsIn } from "../support/logs.js";
import { sandbox } from "../support/sandbox.js";

const corpus = process.env.QUIETGAP_CORPUS;

async function reportOf(name, ...flags) {
  // A large log is read by threads.
  needBuild();
  const env = { TZ: "Asia/Kolkata" };
  return JSON.parse((await sandbox().run(["analyze", "--json", join(corpus, name), ...flags], { env })).stdout);
}
const longest = ({ gaps }) => gaps.toSorted((a, b) => b.durationMs - a.durationMs)[0];
const linesOf = ({ evidence }) => evidence.map(({ line }) => line);

describe.skipIf(!corpus)("real logs", () => {
  test("a short journal takes its year and zone from its header, and finds the silence across a reboot", async () => {
    const report = await reportOf("journal-short.log");
    expect(report.window.from).toBe("2022-02-04T09:34:04.000Z");
    expect(longest(report)).toMatchObject({ state: "quiet", cause: "reboot", durationMs: 471_905_000 });
    expect(linesOf(longest(report))).toEqual([6117, 6113, 6118]);
    expect(pairsIn(report)).toEqual(
      expect.arrayContaining([
        [896, 907],
        [1925, 1933],
        [2186, 2184],
      ]),
    );
  });

  test.each(["OpenStack Compute", "nova-compute.service", "nova-compute"])(
    "--session %s gives that unit's history",
    async (name) => {
      const report = await reportOf("journal-short.log", "--session", name);
      expect(report.pairing).toMatchObject({ kicks: 16, paired: 16, exits: { crashed: 8, stopped: 0, ended: 0 } });
      expect(report.kicks.filter(({ escalated }) => escalated).map(({ line }) => line)).toEqual([3447, 3498]);
      const down = longest(report);
      expect(down.durationMs).toBe((((5 * 24 + 11) * 60 + 20) * 60 + 30) * 1000);
      expect(linesOf(down)).toEqual(expect.arrayContaining([5803, 9880]));
      const boot = down.evidence.find(({ says }) => says === "the host booted");
      expect(Date.parse(down.backAt) - Date.parse(boot.at)).toBe((14 * 60 + 56) * 1000);
      expect(report.crashLoops).toMatchObject([{ crashes: 8 }]);
    },
  );

  test("a short-iso journal has 8 pairs, and a longest silence of 596 s", async () => {
    const report = await reportOf("journal-iso.log", "--min-silence", "2m");
    expect(pairsIn(report).join(" ")).toBe(
      "593,608 603,614 1726,1760 1729,1735 1736,1739 1740,1741 1751,1753 1761,1764",
    );
    expect(longest(report).durationMs).toBe(596_000);
    expect(linesOf(longest(report))).toEqual([2005, 2006]);
  });

  test("the same journal as JSON has the same pairs, and its clock step is no silence", async () => {
    const [json, text] = [await reportOf("journal.json", "--min-silence", "2m"), await reportOf("journal-iso.log")];
    const pairs = ({ kicks }) => kicks.map(({ name, exit }) => [name, exit !== null]);
    expect(pairs(json)).toEqual(pairs(text));
    expect(json.gaps.flatMap(linesOf)).not.toContain(1335);
    expect(json.notes.join()).toMatch(/clock stepped forward by 2m 11s at .*:1335/);
  });

  test("a launchd log has one pair and five exits with no kick", async () => {
    const report = await reportOf("launchd.log");
    expect(pairsIn(report)).toEqual([[393, 401]]);
    expect(report.exits).toHaveLength(5);
  });

  test("a supervisord log has two pairs and a crash loop", async () => {
    const report = await reportOf("supervisord.log");
    expect(pairsIn(report)).toEqual([
      [130, 132],
      [349, 352],
    ]);
    expect(report.exits).toHaveLength(110);
    expect(report.summary).toContain("crash loop");
  });
});
