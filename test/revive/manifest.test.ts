import { mkdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { manifestOf, roleOf } from "../support/campaign.js";
import { sandbox } from "../support/sandbox.js";

const lead = (changes) => roleOf("lead", "coordinator", "/srv/app", changes);
const valid = (changes) => manifestOf([lead()], changes);

/** Checks each of the contents as a file of its own, in one run. */
async function check(...contents) {
  const box = sandbox();
  const files = contents.map((content, index) => box.write(`${index}.json`, content));
  const { code, stdout, stderr } = await box.run(["manifest", "check", "--json", ...files]);
  expect(stderr).toBe("");
  const faults = JSON.parse(stdout).manifests.map(({ faults }) => faults);
  return { code, faults, paths: faults.map((list) => list.map(({ path }) => path)) };
}

describe("manifest check", () => {
  test("accepts unknown keys, a numbered campaign, a host, and another model with its reason", async () => {
    const roles = [
      lead({ model: "opus", model_reason: "It plans." }),
      roleOf("w", "worker", "/w", { model: "sonnet" }),
    ];
    const result = await check(manifestOf(roles, { campaign: 42, host: "ada", notes: { statuses: ["state"] } }));
    expect(result).toMatchObject({ code: 0, paths: [[]] });
  });

  test("notes a model that nearly is a known one, and no other", async () => {
    const misspelt = ["opsu", "sonet", "Haiku", "claude-opsu-4-1", "opsu[1m]"];
    const others = ["opus", "sonnet[1m]", "claude-3-5-haiku-latest", "gpt-5", "o3", "qwen-plus"];
    const roles = [...misspelt, ...others].map((model) =>
      roleOf(model, "worker", "/w", { model, model_reason: "Why" }),
    );
    const box = sandbox();
    const file = box.write("m.json", manifestOf([lead(), ...roles]));
    const { code, stdout } = await box.run(["manifest", "check", file]);
    const meant = [...stdout.matchAll(/did you mean "(.*)"/g)].map(([, model]) => model);
    expect([code, meant]).toEqual([0, ["opus", "sonnet", "haiku", "claude-opus-4-1", "opus[1m]"]]);
    const { manifests } = JSON.parse((await box.run(["manifest", "check", "--json", file])).stdout);
    expect(manifests[0].notes[0].path).toBe("$.roles[1].model");
  });

  test("lists every fault at once, each with its JSON path", async () => {
    const box = sandbox();
    const roles = [
      lead({ worktree: "app", items: ["1", 2], model: "opus" }),
      lead({ brief: undefined }),
      roleOf("--help", "boss", "/w", { model: "haiku", model_reason: " " }),
      null,
    ];
    box.write("m.json", manifestOf(roles, { campaign: undefined, not_before: "2026-08-28T09:00", tick_minutes: 0 }));
    const { code, stdout } = await box.run(["manifest", "check", "m.json"]);
    expect(code).toBe(1);
    expect(stdout).toMatch(/^m.json: 14 faults\n/);
    expect(stdout.match(/(?<=^ {2})\$\S*(?=:)/gm).sort()).toEqual([
      "$.campaign",
      "$.not_before",
      "$.roles",
      "$.roles[0].items[1]",
      "$.roles[0].model_reason",
      "$.roles[0].worktree",
      "$.roles[1].brief",
      "$.roles[1].role",
      "$.roles[2].branch",
      "$.roles[2].kind",
      "$.roles[2].model_reason",
      "$.roles[2].role",
      "$.roles[3]",
      "$.tick_minutes",
    ]);
    expect(stdout).toContain("$.roles: expected exactly one coordinator, found 2");
  });

  test("refuses a manifest with no coordinator, and JSON that is no object", async () => {
    const { paths } = await check(manifestOf([]), manifestOf([roleOf("w", "worker", "/w")]), "null", "[]", "7");
    expect(paths).toEqual([["$.roles"], ["$.roles"], ["$"], ["$"], ["$"]]);
  });

  test("refuses runtime state at any depth and in any letter case", async () => {
    const extras = { Status: 1, a: [{ "b c": { STATE: { progress: 1 } } }], Last_Seen: null };
    const { code, paths } = await check(manifestOf([lead({ session_ID: "a1" })], extras));
    expect(code).toBe(1);
    expect(paths[0]).toEqual([
      "$.roles[0].session_ID",
      "$.Status",
      '$.a[0]["b c"].STATE',
      '$.a[0]["b c"].STATE.progress',
      "$.Last_Seen",
    ]);
  });

  test("refuses an optional key that its letter case would hide", async () => {
    const { paths } = await check(manifestOf([lead({ MODEL: "opus" })], { Host: "ada" }));
    expect(paths).toEqual([["$.Host", "$.roles[0].MODEL"]]);
  });

  test("takes any ordinary spelling of a time with its offset", async () => {
    const times = ["T09:00Z", " 09:00:00+02:00", "t09:00:00z", "T09:00:00.123-0700", "T09:00+02", " 09:00 UTC"];
    const result = await check(...times.map((time) => valid({ not_before: `2026-08-28${time}` })));
    expect(result).toMatchObject({ code: 0, paths: times.map(() => []) });
  });

  test("refuses a time that has no offset or does not exist", async () => {
    const times = ["2026-08-28", "2026-08-28T09:00:00", "2026-02-30T09:00Z", "2026-08-28T09:00+99:00", "soon", 1787];
    const { paths } = await check(...times.map((time) => valid({ not_before: time })));
    expect(paths).toEqual(times.map(() => ["$.not_before"]));
  });

  test("reads a file as Windows saves it, with a BOM and CRLF", async () => {
    const text = `\uFEFF\r\n${JSON.stringify(valid(), null, "\t").replaceAll("\n", "\r\n")}\r\n\r\n`;
    expect((await check(text)).code).toBe(0);
  });

  test("names the cause when a file is no JSON, too large or too deep", async () => {
    const nested = (levels) =>
      JSON.stringify(valid({ x: 0 })).replace(":0}", `:${"[".repeat(levels)}${"]".repeat(levels)}}`);
    const { code, faults } = await check(
      Buffer.from(`\uFEFF${JSON.stringify(valid())}`, "utf16le"),
      "",
      '{\n"revival": "docs",\n}',
      valid({ padding: "x".repeat(2 ** 20) }),
      nested(64),
      nested(400_000),
      nested(63),
    );
    expect(code).toBe(1);
    const causes = [/UTF-16/, /empty/, /line 3.*trailing commas/, /1 MiB/, /64 levels/, /64 levels/];
    expect(faults).toEqual([...causes.map((cause) => [{ path: "$", message: expect.stringMatching(cause) }]), []]);
  });

  test("reads a folder's .json files, and exits 3 for a missing file or an empty folder", async () => {
    const box = sandbox();
    box.write("plans/A.JSON", valid());
    box.write("plans/README.md", "Plans");
    box.write("plans/._A.json", "\0");
    mkdirSync(box.path("none"));
    expect(await box.run(["manifest", "check", "plans"])).toMatchObject({ code: 0, stdout: "plans/A.JSON: valid\n" });
    expect((await box.run(["manifest", "check", "none"])).code).toBe(3);
    const missing = await box.run(["manifest", "check", "gone.json", "plans"]);
    expect(missing).toMatchObject({ code: 3, stdout: expect.stringMatching(/gone.json: cannot be read.*\n.*valid/) });
  });

  test("shows a control code in a key, and does not send it to the terminal", async () => {
    const box = sandbox();
    const { stdout } = await box.run(["manifest", "check", box.write("m.json", valid({ "\x9b2J": { state: 1 } }))]);
    expect(stdout).toContain('$["\\x9b2J"].state');
  });

  test("is a usage error with no file", async () => {
    expect((await sandbox().run(["manifest", "check"])).code).toBe(64);
  });
});
