import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { built } from "../support/built.js";
import { installCopy } from "../support/crontab.mjs";
import { record, STEADY } from "../support/recording.js";
import { sandbox } from "../support/sandbox.js";

test("the recorder holds nothing of the analyzer", () => {
  const inputs = JSON.parse(readFileSync(built("dist/bundles/heartbeat.cjs.map"), "utf8")).sources;
  expect(inputs).toContainEqual(expect.stringContaining("src/app/record.ts"));
  expect(inputs.filter((path) => /src\/(logs|analysis|report)\/|luxon/.test(path))).toEqual([]);
});

test("a tick with no ping loads no HTTP code", async () => {
  const box = sandbox();
  const spy = `process.on("exit", () => require("fs").writeFileSync("loaded", process.moduleLoadList.join("\\n")));`;
  await record(box, { source: STEADY }, { nodeFlags: ["--require", box.write("spy.cjs", spy)] });
  expect(box.read("loaded")).toMatch(/^NativeModule child_process$/m);
  expect(box.read("loaded")).not.toMatch(/^NativeModule (https?|tls)$/m);
});

describe("the bytecode that the build saved", () => {
  function copy() {
    const box = sandbox();
    box.configure({ source: STEADY });
    const quietgap = installCopy(box, "copy");
    const ask = (expression) =>
      execFileSync(process.execPath, ["-p", `require("./bin/load.cjs").${expression}`], {
        cwd: box.path("copy"),
        env: box.env,
        encoding: "utf8",
      }).trim();
    return { box, quietgap, ask };
  }

  test.each(["heartbeat", "analyze", "quietgap"])("for %s is accepted by V8, wherever it is installed", (name) => {
    expect(copy().ask(`compile("${name}").cachedDataRejected`)).toBe("false");
  });

  test.each([
    ["is from another V8", (cache) => cache.fill("another version", 0, 64), "true"],
    ["is cut short", (cache) => cache.subarray(0, 1000), "undefined"],
  ])("costs no tick if it %s", async (_, damage, rejected) => {
    const { box, quietgap, ask } = copy();
    const path = ask('cachePath("heartbeat")');
    box.write(path, damage(readFileSync(path)));
    expect(ask('compile("heartbeat").cachedDataRejected')).toBe(rejected);
    expect(await quietgap(["heartbeat", "--once"])).toMatchObject({ code: 0, stderr: "" });
    expect(box.ticks()).toHaveLength(1);
  });

  test("is not run after an edit of the bundle, even one of the same length", async () => {
    const { box, quietgap } = copy();
    const bundle = "copy/dist/bundles/heartbeat.cjs";
    box.write(bundle, box.read(bundle).replace("append one tick and exit", "APPEND ONE TICK AND EXIT"));
    expect((await quietgap(["heartbeat", "--help"])).stdout).toContain("APPEND ONE TICK AND EXIT");
  });
});

test("an unexpected error is one line, and with QUIETGAP_DEBUG a stack that names the source line", async () => {
  const box = sandbox();
  box.configure({ source: STEADY });
  const nodeFlags = ["--require", box.write("fault.cjs", 'JSON.stringify = () => { throw new Error("planted"); };')];
  const fail = (env) => box.spawn(["heartbeat", "--dry-run"], { nodeFlags, env });
  expect(await fail({})).toMatchObject({ code: 3, stderr: "quietgap: unexpected error: planted\n" });

  const { code, stderr } = await fail({ QUIETGAP_DEBUG: "1" });
  expect(code).toBe(3);
  expect(stderr).toMatch(/\/src\/.*\.ts:\d+/);
  const [, file, line] = stderr.match(/(\/[^\s()]+\.ts):(\d+)/);
  expect(readFileSync(file, "utf8").split("\n")[line - 1]).toContain("JSON.stringify");
});
