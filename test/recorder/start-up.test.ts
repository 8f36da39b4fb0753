import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { needBuild } from "../support/built.js";
import { installCopy } from "../support/crontab.mjs";
import { record, STEADY } from "../support/recording.js";
import { PROJECT, sandbox } from "../support/sandbox.js";

test("the recorder holds nothing of the analyzer", async () => {
  const entryPoints = [join(PROJECT, "src/cli/main-heartbeat.ts")];
  const { metafile } = await build({
    entryPoints,
    bundle: true,
    platform: "node",
    write: false,
    metafile: true,
    logLevel: "error",
  });
  const inputs = Object.keys(metafile.inputs);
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

test("V8 accepts the bytecode that the build saved", () => {
  needBuild();
  const script = 'require("./bin/load.cjs").compile("heartbeat").cachedDataRejected';
  expect(execFileSync(process.execPath, ["-p", script], { cwd: PROJECT, encoding: "utf8" })).toContain("false");
});

test("bytecode that V8 cannot use, as after an upgrade of Node, costs no tick", async () => {
  const box = sandbox();
  const quietgap = installCopy(box, "copy");
  box.write("copy/dist/bundles/heartbeat.cache", "from another version".repeat(100));
  box.configure({ source: STEADY });
  expect(await quietgap(["heartbeat", "--once"])).toMatchObject({ code: 0, stderr: "" });
  expect(box.ticks()).toHaveLength(1);
});
