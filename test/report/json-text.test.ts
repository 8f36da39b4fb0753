import { describe, expect, test } from "vitest";
import { printable, printableJson } from "../../src/util/text.js";
import { htmlOn } from "../support/html.js";
import { NOBODY, runOn, ticks } from "../support/logs.js";
import { STEADY } from "../support/recording.js";
import { sandbox } from "../support/sandbox.js";

const TRICKY = "a\x7f\x9b\u2028\u2029\u202a\u202e\u2066\u2069z";
const journal = () => [ticks(0, 20, { sessions: [TRICKY], host: TRICKY }), ticks(25, 90, { ...NOBODY, host: TRICKY })];
const expectPrintable = (text) => expect(text.split("\n").map(printable).join("\n")).toBe(text);

describe("JSON text", () => {
  test("escapes each character that a terminal report would show as a code, and no other", () => {
    for (let code = 0; code < 0xd800; code++) {
      const character = String.fromCharCode(code);
      const json = printableJson(JSON.stringify(character));
      const isShownAsCode = /[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/u.test(character);
      if (JSON.parse(json) !== character || json.includes(character) === isShownAsCode) expect.fail(`${code}: ${json}`);
      if ((printable(character) !== character) !== isShownAsCode) expect.fail(`${code} is shown wrongly`);
    }
  });

  test.each([
    ["--json", (stdout) => JSON.parse(stdout).gaps[0]],
    ["--ndjson", (stdout) => JSON.parse(stdout)],
  ])("from analyze %s is printable, and parses to the name as recorded", async (flag, gapIn) => {
    const { stdout } = await runOn(journal(), [flag]);
    expectPrintable(stdout);
    expect(gapIn(stdout).lost).toEqual([TRICKY]);
  });

  test("from any other command is printable too", async () => {
    const box = sandbox();
    box.configure({ source: STEADY, host: TRICKY });
    const { stdout } = await box.run(["heartbeat", "--dry-run"]);
    expectPrintable(stdout);
    expect(JSON.parse(stdout).host).toBe(TRICKY);
  });

  test("in the page holds the codes as text", async () => {
    const page = await htmlOn(journal());
    expectPrintable(JSON.stringify(page.rows));
    expect(page.row("lane").session).toBe(printable(TRICKY));
  });
});
