import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { generate } from "../../bench/generators/index.mjs";
import { MULTITUDES, writeMultitude } from "../../bench/generators/multitudes.mjs";
import { analyze, renderJson, renderMarkdown, renderNdjson, toJson } from "../../src/index.js";
import { SpelledStamps } from "../../src/logs/time/spellings.js";
import { StampReader } from "../../src/logs/time/stamp-reader.js";
import { mergeByRank } from "../../src/util/list.js";
import { tries } from "../support/fuzz.js";
import { sandbox } from "../support/sandbox.js";

describe("the library's report", () => {
  test("is plain data, and a copy of it prints what the command prints from its lazy lists", async () => {
    const box = sandbox();
    const files = ["claude", "supervisord"].map((format) => {
      generate(format, box.path(`${format}.log`), { bytes: 3e5, eventShare: 0.5 });
      return box.path(`${format}.log`);
    });
    const report = await analyze({ files, tz: "UTC" });
    expect([report.kicks, report.exits, report.pairing.bySession].every(Array.isArray)).toBe(true);
    expect(report.kicks.length).toBeGreaterThan(1000);
    expect(report.kicks.map(({ at }) => at)).toEqual(report.kicks.map(({ at }) => at).sort((a, b) => a - b));

    const printed = async (form) => (await box.run(["analyze", ...files, "--tz", "UTC", form])).stdout;
    const [json, ndjson, markdown] = [await printed("--json"), await printed("--ndjson"), await printed("--markdown")];
    expect(JSON.parse(json)).toEqual(toJson(report));
    for (const copy of [{ ...report }, structuredClone(report), JSON.parse(JSON.stringify(report))]) {
      expect(renderJson(copy)).toBe(json);
      expect(await renderNdjson(copy)).toBe(ndjson);
      expect(renderMarkdown(copy)).toBe(markdown);
    }
  });
});

test("lists that are merged by rank read as their stable sort would", () => {
  fc.assert(
    fc.property(fc.array(fc.array(fc.nat(5)), { maxLength: 3 }), (parts) => {
      const items = parts.map((ranks, part) => ranks.map((rank, place) => ({ rank, part, place })));
      const merged = mergeByRank(
        items.map((own) => ({
          numbers: [...own.keys()],
          rank: (place) => own[place].rank,
          make: (place) => own[place],
        })),
      );
      const sorted = items.flat().sort((a, b) => a.rank - b.rank);
      expect([[...merged], merged.slice(1, 4), merged.at(-1)]).toEqual([sorted, sorted.slice(1, 4), sorted.at(-1)]);
    }),
  );
});

test("a spelled stamp reads the same whatever stamp came before it", () => {
  const dates = ["08/Jan/2024:", "Mon Jan  8 ", "01/08/2024 ", "I0108 ", "2024年1月8日 下午", "8 janv. 2024 "];
  const times = ["07:15:02", "07:59:59", "07:60:00", "07:15", "7:15:02", "17:15:02", "07:15:02:204", "07:15:15:15"];
  const endings = [
    "",
    "]",
    ".5",
    ",204",
    ",2",
    "1",
    " PM",
    "pm",
    "\u202fPM",
    " put",
    " +0100",
    " 2024",
    " 20245",
    " CET 2023",
    " 2024_",
  ];
  const rest = fc.tuple(fc.constantFrom(...times), fc.constantFrom(...endings), fc.constantFrom("", ...endings));
  const reader = () => {
    const stamp = new StampReader();
    const spelled = new SpelledStamps(stamp, { orders: ["month-first"], gluedHalves: false });
    return (text) => {
      const bytes = Buffer.alloc(128).fill(`${text}\n`, 0, Buffer.byteLength(text) + 1);
      const end = spelled.read(new DataView(bytes.buffer), 0, Buffer.byteLength(text));
      return end < 0 ? null : [end, stamp.at, stamp.clock];
    };
  };
  fc.assert(
    fc.property(fc.constantFrom(...dates), fc.array(rest, { minLength: 8 }), (date, lines) => {
      const [texts, read] = [lines.map((parts) => date + parts.join("")), reader()];
      expect(texts.map(read)).toEqual(texts.map((text) => reader()(text)));
    }),
    tries(1000),
  );
});

test.each([
  ["iso", ["2024-01-08T07", "2024-01-08 07", "2024-01-08T08", "2024/01/08 07", "2024-02-30T07"]],
  ["syslog", ["Jan  8 07", "Jan 8 07", "Jan 08 07", "Jan 08 08", "févr. 08 07", "septembre 08 07"]],
])("a stamp in the %s style reads the same whatever stamp came before it", (style, hours) => {
  const times = [":15:02", ":59:59", ":60:00", ":15:61", ":1a:02", ":15"];
  const fractions = [
    "",
    "",
    ".",
    ",",
    ".5",
    ",2",
    ".25",
    ".204",
    ",204",
    ".2041",
    ".204100",
    ".20410x",
    ".204100999",
    `.${"1".repeat(100)}`,
  ];
  const zones = [
    "",
    "Z",
    "z",
    ": x",
    "+01:00",
    "+01:30",
    "+01:0x",
    "+0100",
    "+01",
    "+011",
    " +0100",
    " +0100ms",
    " -12",
  ];
  zones.push(" +01:00", " CET", " CEST", " CETA", " UTC", " UTC+02", " INFO", " INFOS", "5", " ", "]", "-07:00");
  const parts = [hours, times, fractions, zones, ["", " more text", "0", "x"]];
  const reader = () => {
    const stamp = new StampReader();
    return (text) => {
      // A reader may look 64 bytes past the last line, and no further.
      const bytes = Buffer.alloc(Buffer.byteLength(text) + 65).fill(`${text}\n`, 0, Buffer.byteLength(text) + 1);
      const end = stamp[style](new DataView(bytes.buffer), 0, Buffer.byteLength(text));
      return end < 0 ? null : [end, stamp.at, stamp.clock];
    };
  };
  // Each stamp differs from the one before in one part, since only then can it be taken for the usual one.
  const changes = fc.array(fc.tuple(fc.nat(parts.length - 1), fc.nat(99)), { minLength: 30, maxLength: 30 });
  const property = fc.property(changes, (own) => {
    const chosen = parts.map(([first]) => first);
    const texts = own.map(([part, choice]) =>
      chosen.fill(parts[part][choice % parts[part].length], part, part + 1).join(""),
    );
    expect(texts.map(reader())).toEqual(texts.map((text) => reader()(text)));
  });
  fc.assert(property, tries(500));
});

test.each(Object.entries(MULTITUDES))("every one counts among many: %s", async (name, [, filesOf]) => {
  const report = await analyze({ files: writeMultitude(sandbox().path("many"), filesOf(20)), tz: "UTC", year: 2024 });
  expect(report.inputs.every(({ skipped }) => skipped === 0)).toBe(true);
  expect(report.timelines).toHaveLength(/side by side|each beside|^Hosts/.test(name) ? 20 : 1);
  expect(report.gaps.length + report.kicks.length).toBeGreaterThanOrEqual(19);
});
