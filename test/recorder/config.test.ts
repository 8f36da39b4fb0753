import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { describe, expect, test } from "vitest";
import { resolveConfig, validateConfig } from "../../src/config/load.js";
import { built } from "../support/built.js";
import { exampleUnder } from "../support/docs.js";
import { record, STEADY } from "../support/recording.js";
import { PROJECT, sandbox } from "../support/sandbox.js";

const named = (fleet) => ({ source: STEADY, fleet });
const pretty = JSON.stringify(named("café"), null, "\t");

describe("the config", () => {
  test("comes from the flag, else the variable, else the XDG folder", async () => {
    const box = sandbox();
    const env = { QUIETGAP_CONFIG: box.write("variable.json", named("variable")) };
    await record(box, named("xdg"));
    await record(box, undefined, { env });
    await box.run(["heartbeat", "--once", "--config", box.write("flag.json", named("flag"))], { env });
    expect(box.ticks().map(({ fleet }) => fleet)).toEqual(["xdg", "variable", "flag"]);
  });

  test("never comes from the working directory, even by a relative XDG folder", async () => {
    const box = sandbox();
    for (const name of ["config.json", "quietgap.json", "quietgap/config.json"])
      box.write(`work/${name}`, named("work"));
    const options = { cwd: box.path("work"), env: { XDG_CONFIG_HOME: "." } };
    expect((await record(box, named("home"), options)).fleet).toBe("home");
  });

  test("must exist if it is named", async () => {
    const { code, stderr } = await sandbox().run(["heartbeat", "--once", "--config", "typo.json"]);
    expect({ code, stderr }).toEqual({ code: 64, stderr: expect.stringContaining("typo.json does not exist") });
  });

  test("has paths that start at its own folder, or at ~", () => {
    const source = { type: "firstmate", dir: "fm", tmuxSocket: "~/tmux.sock" };
    expect(resolveConfig({ journal: "j", cwd: "~", source }, "/etc/fleet")).toMatchObject({
      journal: "/etc/fleet/j",
      cwd: expect.stringContaining(process.env.HOME),
      source: { settings: { dir: "/etc/fleet/fm", tmuxSocket: join(process.env.HOME, "tmux.sock") } },
    });
    expect(resolveConfig({ source: { ...source, tmuxSocket: "fleet" } }, "/").source.settings.tmuxSocket).toBe("fleet");
  });

  test.each([
    ["a BOM and CRLF", `\uFEFF${pretty.replaceAll("\n", "\r\n")}\r\n`],
    ["bare CRs", pretty.replaceAll("\n", "\r")],
    ["blank lines", `\n\n${pretty}\n\n`],
  ])("is read when saved with %s", async (_, content) => {
    expect((await record(sandbox(), content)).fleet).toBe("café");
  });

  test.each([
    ["an unknown key", { evrey: "5m" }, /evrey/],
    ["a key in capitals", { Every: "5m" }, /Every/],
    ["an unknown key further in", { source: { type: "argus", path: "/x" } }, /\$\.source.*path/],
    ["an unknown source", { source: { type: "Claude" } }, /\$\.source\.type.*claude/],
    ["a blank command", { open: { run: " ", read: "lines" } }, /\$\.open\.run: expected a command/],
    ["a duration with no unit", { every: "5" }, /\$\.every.*unit/],
    ["a duration as a number", { every: 300 }, /\$\.every.*"5m"/],
    ["a timeout of nothing", { timeout: "0s" }, /\$\.timeout/],
    ["a placeholder in a shell string", { restart: "kill {session}" }, /\$\.restart.*array/],
    ["a bad ping", { ping: "hc.example.com/s3cret" }, /\$\.ping/],
    ["a ping that is no URL", { ping: "https://[s3cret" }, /\$\.ping/],
    ["two faults", { every: "x", fleet: "" }, /\$\.fleet.*\n.*\$\.every/],
    ["a trailing comma", '{\n"ping": "https://x/s3cret",\n}', /line 3.*trailing commas/],
    ["a comment", "// s3cret\n{}", /comments/],
    ["curly quotes", "{“fleet”: “s3cret”}", /curly quotes/],
    ["UTF-16, as PowerShell writes it", Buffer.from(`\uFEFF${pretty}`, "utf16le"), /UTF-16.*save it as UTF-8/],
    ["an old Windows encoding", Buffer.from('{"fleet":"café"}', "latin1"), /save it as UTF-8/],
    ["nothing in it", "\n", /empty/],
    ["a list", "[]", /expected object/],
    ["over 1 MiB", `{"fleet":"${"x".repeat(2 ** 20)}"}`, /1 MiB/],
    ["65 levels", `${"[".repeat(65)}${"]".repeat(65)}`, /64 levels/],
    ["half a million levels", `${"[".repeat(500_000)}${"]".repeat(500_000)}`, /64 levels/],
  ])("is refused with %s, under a memory cap", async (_, content, message) => {
    const box = sandbox();
    const path = box.write(".config/quietgap/config.json", content);
    const { code, stderr } = await box.run(["heartbeat", "--once"], { nodeFlags: ["--max-old-space-size=96"] });
    expect({ code, stderr }).toEqual({ code: 64, stderr: expect.stringMatching(message) });
    expect(stderr).toContain(path);
    expect(stderr).not.toMatch(/s3cret|^\s+at /m);
    expect(existsSync(box.journal)).toBe(false);
  });
});

describe("the published schemas", () => {
  const schemaOf = (name) => JSON.parse(readFileSync(built(`dist/schemas/${name}.schema.json`), "utf8"));
  const validator = (name) => new Ajv({ validateFormats: false, allowUnionTypes: true }).compile(schemaOf(name));

  test("take the manual's config and refuse a misspelt key, as quietgap does", () => {
    const example = JSON.parse(exampleUnder("config.md", "An example"));
    expect(validateConfig(example, "example")).toEqual(example);
    expect([example, { evrey: "5m" }, { every: "5" }].map((config) => validator("config")(config))).toEqual([
      true,
      false,
      false,
    ]);
  });

  test("take a real tick, the manual's, and keys from a later release", async () => {
    const tick = await record(sandbox(), { source: STEADY });
    const ticks = [
      tick,
      JSON.parse(exampleUnder("config.md", "The journal")),
      { ...tick, later: 1 },
      { ...tick, open: null },
    ];
    expect(ticks.map((candidate) => validator("tick")(candidate))).toEqual([true, true, true, false]);
  });

  test("include the report's", () => expect(validator("report")({ schema: 1 })).toBe(false));

  test("have no config key that the manual leaves out", () => {
    const manual = readFileSync(join(PROJECT, "docs/config.md"), "utf8");
    const { properties } = schemaOf("config");
    const keys = [
      ...Object.keys(properties),
      ...Object.keys(properties.revive.properties).map((key) => `revive.${key}`),
    ];
    expect(keys.filter((key) => !manual.includes(`\`${key}\``))).toEqual([]);
  });
});
