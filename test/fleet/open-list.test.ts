import { mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { record, STEADY } from "../support/recording.js";
import { sandbox } from "../support/sandbox.js";

const LIST = "- [ ] a\n- [x] b\n  * [ ] c\n";

test.each([
  ["a list", LIST, 2],
  ["one saved on Windows", `\ufeff${LIST.replaceAll("\n", "\r\n")}`, 2],
  ["every kind of item", "1. [ ] a\n2) [ ] b\n+ [ ] c\n> - [ ] d\n\t- - [ ] e\n- [] f\n-\u00a0[\u00a0] g\n- [ ]", 8],
  ["boxes that are no items", "a [ ] b\n- [ ](link)\n- see [ ]\n-\n[ ]\n", 0],
  ["examples and comments", `\`\`\`md\n${LIST}\`\`\`\n<!--\n${LIST}-->\n~~~\r\n${LIST}~~~\n- [ ] real\n`, 1],
  ["a fence and a comment left open", `<!--\n${LIST}\`\`\`\n${LIST}`, 4],
  ["work in progress", "- [-] a\n- [/] b\n- [~] c\n- [?] d\n- [1] a footnote\n", 4],
  ["all ticked", "- [x] a\n- [X] b\n", 0],
  ["nothing", "", 0],
  ["UTF-16", Buffer.from(`\ufeff${LIST}`, "utf16le"), "?"],
])("open.file counts %s", async (_, content, open) => {
  const box = sandbox();
  box.write("TODO.md", content);
  expect((await record(box, { source: STEADY, open: { file: "~/TODO.md" } })).open).toBe(open);
});

test("a list that is missing or unreadable is ?, and a relative path starts at the config", async () => {
  const box = sandbox();
  const config = { source: STEADY, open: { file: "TODO.md" } };
  box.write("TODO.md", LIST);
  expect(await record(box, config)).toMatchObject({ open: "?", why: { open: "the list does not exist" } });
  expect((await box.run(["status"])).stdout).toContain('Point "open.file"');
  mkdirSync(box.path(".config/quietgap/TODO.md"));
  expect((await record(box)).why.open).toBe("cannot read the list: not a regular file");
});

test.each([[{}], [{ file: "a.md", run: "true", read: "lines" }], [{ file: "a.md", read: "lines" }], [{ run: "true" }]])(
  "open: %j is refused",
  async (open) => {
    const box = sandbox();
    box.configure({ source: STEADY, open });
    expect(await box.run(["heartbeat", "--once"])).toMatchObject({
      code: 64,
      stderr: expect.stringContaining("$.open"),
    });
  },
);
