import { execFileSync, spawn } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { exampleUnder } from "../support/docs.js";
import { outputOf, PROJECT, sandbox } from "../support/sandbox.js";

const SAMPLE = join(PROJECT, "samples/daemon.log");
const source = sandbox();
const gitUrl = `git+file://${source.path("repo")}`;
let tarball;
let packed;

// npm keeps the user's registry settings and cache, and nothing else of the run that started the tests.
const isOfThisRun = (name) =>
  /^npm_(?!config_(?:userconfig|globalconfig|cafile|cache|registry)$)|^INIT_CWD$/.test(name);
const npmEnv = Object.fromEntries(Object.entries(process.env).filter(([name]) => !isOfThisRun(name)));
const npm = (cwd, ...args) => outputOf(spawn("npm", [...args, "--prefer-offline"], { cwd, env: npmEnv }));

beforeAll(async () => {
  const git = (cwd, ...args) => execFileSync("git", args, { cwd, encoding: "utf8" });
  const files = git(
    PROJECT,
    "-c",
    "safe.directory=*",
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
  ).split("\0");
  for (const file of files)
    if (file && existsSync(join(PROJECT, file))) cpSync(join(PROJECT, file), source.path("repo", file));
  git(source.path("repo"), "init", "--quiet");
  git(source.path("repo"), "add", "--all");
  git(source.path("repo"), "-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "--quiet", "-m", "Copy");
  const { stdout, stderr, code } = await npm(source.path("repo"), "pack", "--json", "--pack-destination", source.home);
  expect(code, stderr).toBe(0);
  [packed] = JSON.parse(stdout);
  tarball = source.path(packed.filename);
}, 240_000);

async function install(box, ...args) {
  box.write("package.json", { type: "module" });
  return npm(box.home, "install", ...args, ...(args.includes("-g") ? ["--prefix", box.path("global")] : []));
}

async function expectWorkingCommands(box, folder) {
  const run = (name, ...args) => outputOf(spawn(box.path(folder, name), args, { cwd: box.home, env: box.env }));
  expect((await run("heartbeat", "--once")).code).toBe(0);
  expect(box.ticks()).toMatchObject([{ v: 1, sessions: "?" }]);
  expect((await run("analyze", SAMPLE)).stdout).toContain("120 kicks");
  expect(await run("quietgap", "analyze", SAMPLE, "--html", "page.html", "--threads", "2")).toMatchObject({
    code: 0,
    stderr: "",
  });
  expect(box.read("page.html")).toContain("120 kicks");
}

describe("the commands work after", () => {
  test.each([
    ["a global install of the tarball", () => ["-g", tarball], "global/bin"],
    [
      "a global install from a clone, as the README says",
      () => ["-g", "--install-links", source.path("repo")],
      "global/bin",
    ],
    ["a local install from git", () => [gitUrl], "node_modules/.bin"],
    ["a global install from git with --install-links", () => ["-g", "--install-links", gitUrl], "global/bin"],
  ])("%s", async (_, args, folder) => {
    const box = sandbox();
    const { code, stderr } = await install(box, ...args());
    expect(code, stderr).toBe(0);
    await expectWorkingCommands(box, folder);
  });

  // After a failed install, npm has been seen to stop the next one with ENOTEMPTY on a busy machine.
  test("following the advice of a plain global install from git, which fails", { retry: 1 }, async () => {
    const box = sandbox();
    const { code, stderr } = await install(box, "-g", gitUrl);
    expect(code).not.toBe(0);
    const advice = /npm install (-g --install-links \S+)/.exec(stderr)[1];
    const second = await install(box, ...advice.split(" "));
    expect(second.code, second.stderr).toBe(0);
    await expectWorkingCommands(box, "global/bin");
  });
});

test("the package holds the build, the docs and the samples, and no source, test or benchmark", () => {
  const tops = new Set(packed.files.map(({ path }) => path.split("/")[0]));
  expect([...tops].sort()).toEqual([
    "CHANGELOG.md",
    "LICENSE",
    "README.md",
    "bin",
    "dist",
    "docs",
    "package.json",
    "samples",
  ]);
});

test("the documented library example runs from the tarball, and its types hold", async () => {
  const box = sandbox();
  expect((await install(box, tarball)).code).toBe(0);
  cpSync(SAMPLE, box.path("daemon.log"));
  const example = exampleUnder("library.md", "Example");
  const run = (...args) => outputOf(spawn(process.execPath, args, { cwd: box.home, env: box.env }));
  const { code, stdout, stderr } = await run(box.write("example.js", example));
  expect(code, stderr).toBe(0);
  expect(stdout).toMatch(/^argus restarted \d+ sessions/);
  expect(box.read("postmortem.html")).toContain("120 kicks");
  expect(box.records("heartbeat.ndjson")).toMatchObject([{ bridge: "up", sessions: ["web"], open: 3 }]);

  const types = ["--typeRoots", join(PROJECT, "node_modules/@types"), "--types", "node"];
  const tsc = (file) =>
    run(
      join(PROJECT, "node_modules/typescript/bin/tsc"),
      "--noEmit",
      "--strict",
      "--module",
      "nodenext",
      ...types,
      file,
    );
  expect(await tsc(box.write("example.ts", example))).toMatchObject({ code: 0, stdout: "" });
  expect((await tsc(box.write("wrong.ts", `${example}\nreport.gaps[0].backAt.toFixed();`))).stdout).toContain(
    "possibly 'null'",
  );
});
