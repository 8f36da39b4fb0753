import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { HOSTILE_SHOWN, hostileJournal, htmlOn, sample } from "./support/html.js";
import { argus, MINUTE, NOBODY, reportOn, T0, tick, ticks } from "./support/logs.js";

const at = (minutes) => T0 + minutes * MINUTE;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** What a reader sees, in the whole page or in one section. */
function textOf({ source }, id) {
  const part = id ? (source.match(new RegExp(`<section id="${id}".*?</section>`, "s"))?.[0] ?? "") : source;
  return part
    .replace(/<(script|style).*?<\/\1>|<\/?(?:b|wbr)>/gs, "")
    .replace(/(?:<[^>]*>|\s)+/g, " ")
    .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
}

const marksOf = (lane, kind) => lane.marks.find((each) => each.kind === kind)?.marks.items ?? [];
const total = (marks) => marks.reduce((sum, { count = 1 }) => sum + count, 0);

describe("the page", () => {
  test("tells what the JSON report tells, in its words", async () => {
    const [page, report] = await Promise.all([htmlOn({}, [sample("overnight")]), reportOn({}, [sample("overnight")])]);
    expect(textOf(page)).toContain(report.summary);
    expect(textOf(page)).toContain("12h 36m gap (quiet) 7 items open at the time 5 sessions lost");
    expect(textOf(page, "unknowns")).toContain(report.unknowns.join(" "));
    for (const { file, line, says } of report.gaps[0].evidence)
      expect(textOf(page, "evidence")).toContain(`${file}:${line} ${says}`);
  });

  test("allows only its own script and style, and carries their licences", async () => {
    const { source } = await htmlOn(ticks(0, 10));
    const hashOf = (tag) =>
      createHash("sha256")
        .update(source.match(new RegExp(`<${tag}>(.*?)</${tag}>`, "s"))[1])
        .digest("base64");
    expect(source).toContain(
      `content="default-src 'none'; script-src 'sha256-${hashOf("script")}'; style-src 'sha256-${hashOf("style")}';`,
    );
    expect(source).toMatch(/includes uplot.*Leon Sorokin.*Permission is hereby granted.*includes luxon/s);
  });

  test("keeps markup, control codes and bidi marks from the records as text", async () => {
    const page = await htmlOn(hostileJournal());
    expect(page.source).not.toContain("<img");
    for (const code of ["\u001b", "\u202e"]) expect(page.source + JSON.stringify(page.rows)).not.toContain(code);
    for (const id of ["gaps", "restarts"]) expect(textOf(page, id)).toContain(HOSTILE_SHOWN);
    expect([page.row("strip").label, page.row("lane").label]).toEqual([HOSTILE_SHOWN, HOSTILE_SHOWN]);
  });

  test("cuts a name of a million characters, and says so", async () => {
    const page = await htmlOn([argus.start(0), argus.kick(5, "1", "n".repeat(1_000_000)), argus.exit(6)]);
    expect(page.source.length).toBeLessThan(300_000);
    expect(textOf(page, "kicks")).toMatch(/n… \([\d,]+ characters cut\)/);
  });

  test("says of a journal that kicks are not known, and draws none", async () => {
    const page = await htmlOn(ticks(0, 60));
    expect(textOf(page, "unknowns")).toContain("Whether sessions were kicked");
    expect(textOf(page, "kicks")).toBe("");
    expect(page.row("kicks")).toBeUndefined();
  });

  test("counts each kick in one band of delay, or as unconfirmed", async () => {
    const kicked = (start, task, delay) => [argus.kick(start, task), argus.exit(start + delay, task)];
    const paired = [0.6, 0.9, 2, 2.5, 4].map((delay, index) => kicked(20 * index, `${index}`, delay));
    const page = await htmlOn([paired, argus.kick(200, "9")]);
    expect(textOf(page, "kicks")).toContain("0.5s to under 1s 2 1s to under 2s 0 2s to under 5s 3 unconfirmed 1");
  });

  test("gives the counts of a lone tick, with ? for what it could not measure", async () => {
    expect(textOf(await htmlOn([tick(0, { open: "?" })]))).toContain("2 live sessions ? open items");
  });
});

describe("the chart", () => {
  test("has a strip and shares for each host, with unobserved time apart", async () => {
    const page = await htmlOn({ "a.ndjson": ticks(0, 100), "b.ndjson": ticks(0, 25, { host: "bo" }) });
    expect(page.rows.filter(({ kind }) => kind === "strip").map(({ label }) => label)).toEqual(["ada", "bo"]);
    expect(textOf(page, "timeline")).toMatch(/ada .*live 100% .* bo .*live 25% 25m unobserved 75% 1h 15m/);
  });

  test("of a log calls it active, not live, and has no counts", async () => {
    const page = await htmlOn({}, [sample("daemon.log")]);
    expect(textOf(page, "timeline")).toContain("active 100%");
    expect(new Set(page.rows.map(({ kind }) => kind))).toEqual(new Set(["strip", "kicks", "lane"]));
  });

  test("keeps an unknown count apart from 0", async () => {
    const { row } = await htmlOn([ticks(0, 10), ticks(15, 20, { open: "?" }), ticks(25, 30, { open: 0 })]);
    expect(row("open").levels.items.map(({ value }) => value)).toEqual([7, null, 0]);
  });

  test("claims no start for a session that was there at the first tick, or after a hole", async () => {
    const { rows } = await htmlOn([ticks(0, 10, { sessions: ["a1"] }), ticks(15, 20), ticks(90, 100)]);
    const starts = (label) =>
      marksOf(
        rows.find((row) => row.label === label),
        "start",
      );
    expect([starts("a1"), starts("b2")]).toEqual([[], [{ at: at(15) }]]);
  });

  test("does not draw a run whose start is not on record as a run", async () => {
    const lane = (await htmlOn([argus.status(0), argus.crash(60), argus.start(120), argus.status(180)])).row("lane");
    expect(lane.unstarted.items).toEqual([{ from: at(0), to: at(1) }]);
    expect(lane.runs.items).toEqual([{ from: at(2), to: at(3), says: "no end on record" }]);
  });
});

describe("a report too big to draw exactly", { tags: "slow" }, () => {
  test("keeps every gap, peak and hole, stays under 2 MB, and says what was merged and cut", async () => {
    const minutes = [...Array(60_000).keys()];
    const isQuiet = (index) => index % 5 === 3 && index % 1000 < 800;
    const openAt = (index) => (index === 31_111 ? 9999 : index % 997 === 0 ? "?" : 1 + ((index * 7919) % 61));
    const page = await htmlOn(
      minutes.map((index) => tick(index, { every: 60, open: openAt(index), ...(isQuiet(index) && NOBODY) })),
    );
    expect(Buffer.byteLength(page.source)).toBeLessThan(2_000_000);

    const quiet = page.row("strip").states.at(-1);
    const isCovered = (index) => quiet.spans.items.some(({ from, to }) => from <= at(index) && at(index + 1) <= to);
    expect(quiet).toMatchObject({ state: "quiet", spans: { grain: 5 * MINUTE } });
    expect(minutes.filter(isQuiet).filter((index) => !isCovered(index))).toEqual([]);
    expect(isCovered(900)).toBe(false);

    const { items, grain } = page.row("open").levels;
    const levelAt = (index) => items.findLast((level) => level.at <= at(index));
    expect(grain).toBeGreaterThan(0);
    expect(levelAt(31_111).value).toBe(9999);
    for (const index of minutes.filter((each) => openAt(each) === "?"))
      expect(levelAt(index)).toSatisfy(({ value, hole }) => value === null || hole);
    expect(items.some(({ value, low }) => value === 0 || low === 0)).toBe(false);

    expect(textOf(page, "timeline")).toMatch(/2,000 of 9,600 gaps have a bracket.*are joined.*drawn as a range/);
    expect(textOf(page, "gaps")).toContain("cut to 200 of 9,600 rows");
    expect(textOf(page, "evidence")).toContain("40 of 9,600 gaps");
  });

  test("still counts every kick", async () => {
    const page = await htmlOn(
      times(30_000, (index) => [argus.start(9 * index), argus.kick(9 * index + 5), argus.exit(9 * index + 6)]),
    );
    expect(Buffer.byteLength(page.source)).toBeLessThan(2_000_000);
    expect([total(page.row("kicks").kicks.items), total(marksOf(page.row("lane"), "kick"))]).toEqual([30_000, 30_000]);
    expect(textOf(page, "timeline")).toMatch(/Kicks are counted per 15s.*without their lines/);
    expect(textOf(page, "kicks")).toContain("cut to 5,000 of 30,000 rows");
  });

  test("says how many sessions and hosts are not drawn, and draws the host with the gap", async () => {
    const journalOf = (host) =>
      ticks(0, 20, (minutes) => ({
        host: `h${host}`,
        sessions: host === 69 && minutes > 10 ? [] : [`a${host}`, `b${host}`],
      }));
    const page = await htmlOn(times(70, journalOf));
    expect(textOf(page, "timeline")).toMatch(/60 of 70 timelines.*6 of 70 timelines.*100 of 140 sessions/);
    expect(page.rows.find(({ label }) => label === "h69").gaps).toHaveLength(1);
  });
});
