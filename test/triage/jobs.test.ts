import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { jobsOf, programName } from "../../src/fleet/jobs.js";
import { readProcessTree } from "../../src/system/process-tree.js";
import { agentProgram, killIfRunning, startAgent } from "../support/agent.mjs";
import { startProcess } from "../support/processes.js";
import { eventually, PROJECT } from "../support/sandbox.js";
import { triageBox } from "../support/triage.js";

function fleetOf(box, pid) {
  box.configure({ source: { type: "command", bridge: ["true"], sessions: ["printf", `w1\\tworker\\t${pid}\\n`] } });
}

async function workerRunning(commands, box = triageBox()) {
  const agent = await startAgent(box, { commands });
  fleetOf(box, agent.pid);
  return { box, agent };
}

/** Waits for a process to write its pid, and ends it with the test. */
async function pidIn(box, file) {
  const pid = Number(await eventually(() => existsSync(box.path(file)) && box.read(file).trim()));
  onTestFinished(() => killIfRunning(pid));
  return pid;
}

describe.runIf(process.platform === "linux")("in a real process tree", () => {
  test("each command beneath a shell is a job, shown by name and age and never by its arguments", async () => {
    const retitled = `${process.execPath} -e 'process.title = "npm hunter2"; setTimeout(() => {}, 600000)'`;
    const { box } = await workerRunning([
      ["bash", "-c", `(sleep 600; : hunter2) | cat; :`],
      ["sh", "-c", `${retitled}; :`],
    ]);
    const [job] = await box.jobsBecome("w1", ["cat", "npm", "sleep"]);
    expect(job).toEqual({ program: expect.any(String), pid: expect.any(Number), ageSeconds: expect.any(Number) });
    const { stdout } = await box.run(["triage"]);
    expect(stdout).toMatch(/w1 \(worker\): working.*sleep, running for \d/s);
    expect(stdout + (await box.run(["triage", "--json"])).stdout).not.toContain("hunter2");
  });

  test("a command that bash has replaced itself with is a job", async () => {
    const { box } = await workerRunning([["bash", "-c", "sleep 600"]]);
    await box.jobsBecome("w1", ["sleep"]);
  });

  test("a shell that is busy by itself is a job", async () => {
    const { box } = await workerRunning([["sh", "-c", "read answer"]]);
    await box.jobsBecome("w1", ["sh"]);
  });

  test("resident helpers and a shell at its prompt are no jobs", async () => {
    const box = triageBox();
    const server = (name) => box.standIn(name, `echo $$ > ${box.path(`${name}.pid`)}; exec sleep 600`);
    const likeNpx = `require("node:child_process").spawn("sh", ["-c", "${server("indexer")}; :"])`;
    const helpers = [
      ["sleep", "600"],
      [process.execPath, "-e", likeNpx],
      ["sh", "-c", `${server("docs-mcp")}; :`],
      ["bash"],
    ];
    await workerRunning(helpers, box);
    await Promise.all([pidIn(box, "indexer.pid"), pidIn(box, "docs-mcp.pid")]);
    expect(await box.verdictOf("w1")).toMatchObject({ verdict: "idle", jobs: [] });
  });

  test("what has left the shell's session is no job, though it is still its child", async () => {
    const box = triageBox();
    const detached = box.standIn("detached", `echo $$ > ${box.path("pid")}; exec tail -f /dev/null`);
    await workerRunning([["sh", "-c", `setsid ${detached} & sleep 600; :`]], box);
    await pidIn(box, "pid");
    await box.jobsBecome("w1", ["sleep"]);
  });

  test("a worker that is known by its wrapper's pid has the jobs of the agent beneath", async () => {
    const box = triageBox();
    const { argv, started } = agentProgram(box, {
      commands: [
        ["sleep", "600"],
        ["sh", "-c", "tail -f /dev/null; :"],
      ],
    });
    fleetOf(box, startProcess("sh", ["-c", '"$@"; :', "wrapper", ...argv]).pid);
    await started();
    await box.jobsBecome("w1", ["tail"]);
  });

  test.each([
    ["a shell script", "my-agent", "sleep 600 &\nwait", "sleep"],
    ["a shell script with an agent's name", "codex", "sleep 600 &\nwait", "sleep"],
    ["a shell script with a busy subshell", "codex", "exec 3<&0; (read answer <&3) &\nwait", "codex"],
  ])("what runs beneath an agent that is %s is a job, and stops a kick", async (_, name, script, program) => {
    const box = triageBox();
    const { pid } = startProcess(box.standIn(name, script), [], { stdio: ["pipe", "ignore", "ignore"] });
    fleetOf(box, pid);
    const [job] = await box.jobsBecome("w1", [program]);
    onTestFinished(() => killIfRunning(job.pid));
    expect(await box.json("kick", "w1")).toMatchObject({ code: 1, reasons: [expect.stringContaining("1 job")] });
  });

  test("an unfamiliar agent may run its commands with no shell, so each child is a job unless it names a helper", async () => {
    const box = triageBox();
    const helper = [process.execPath, "-e", "setTimeout(() => {}, 600000)", "docs-mcp"];
    fleetOf(box, (await startAgent(box, { name: "my-agent", commands: [["sleep", "600"], helper] })).pid);
    await box.jobsBecome("w1", ["sleep"]);
  });

  test("an unfamiliar agent beneath a wrapper is listed with its own commands", async () => {
    const box = triageBox();
    const { argv, started } = agentProgram(box, { name: "my-agent", commands: [["sh", "-c", "tail -f /dev/null; :"]] });
    fleetOf(box, startProcess("sh", ["-c", '"$@"; :', "wrapper", ...argv]).pid);
    const { pid } = await started();
    onTestFinished(() => killIfRunning(pid));
    await eventually(async () => (await box.verdictOf("w1")).jobs.some(({ program }) => program === "tail"));
    expect((await box.verdictOf("w1")).jobs[0].pid).toBe(pid);
  });

  test("a long job started as the manual says is no job, outlives the agent, and saves its output and status", async () => {
    const manual = readFileSync(join(PROJECT, "docs/triage.md"), "utf8");
    const [, recipe] = /^## Long jobs$.*?```sh\n(.*?)```/ms.exec(manual);
    const box = triageBox();
    execFileSync("mkfifo", [box.path("finish")]);
    box.standIn(
      "make",
      `echo $$ > ${box.path("pid")}; echo building; read go < ${box.path("finish")}; echo oops >&2; exit 7`,
    );
    const turn = `cd ${box.home}; PATH=${box.path("bin")}:$PATH\n${recipe}\nsleep 600; :`;
    const { agent } = await workerRunning([["bash", "-c", turn]], box);
    await pidIn(box, "pid");
    await box.jobsBecome("w1", ["sleep"]);

    process.kill(-agent.children[0], "SIGKILL");
    await agent.kill();
    expect(existsSync(box.path(".jobs/build.exit"))).toBe(false);
    execFileSync("sh", ["-c", "echo > finish"], { cwd: box.home, timeout: 20_000 });
    await eventually(() => existsSync(box.path(".jobs/build.exit")) && box.read(".jobs/build.exit") === "7\n");
    expect(box.read(".jobs/build.log")).toBe("building\noops\n");
  });
});

describe("from listings in the form of macOS's ps", () => {
  async function treeFrom(script) {
    const box = triageBox();
    box.standIn("ps", script);
    return readProcessTree({ timeoutMs: 20_000, env: box.env }, { name: "darwin", proc: "/nonexistent" });
  }
  const fixture = (name) => `cat ${join(PROJECT, "test/fixtures/macos", name)}`;

  test("jobs are the shells' commands, and what started late without being a helper", async () => {
    const tree = await treeFrom(
      `case "$*" in *ucomm*) ${fixture("ps-names.txt")};; *) ${fixture("ps-args.txt")};; esac`,
    );
    const jobs = jobsOf(tree.value.get(810)).map((job) => [programName(job), job.ageMs / 1000]);
    expect(jobs).toEqual([
      ["xcodebuild", 1205],
      ["cargo", 3723],
    ]);
    expect(tree.value.get(1)).toMatchObject({ ageMs: 3 * 86_400_000 + 3_600_000, start: "Mon Nov  2 09:00:00 2026" });
  });

  test.each(["exit 1", "true", "echo ps: illegal option"])(
    "a ps that does `%s` gives no empty tree",
    async (script) => {
      expect((await treeFrom(script)).known).toBe(false);
    },
  );
});
