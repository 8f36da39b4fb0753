import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { onTestFinished } from "vitest";
import { claudeFleet } from "./claude-fleet.js";
import { longSleeps } from "./clocks.js";
import { isRunning, procStartOf } from "./processes.js";
import { sandbox } from "./sandbox.js";

export const STATE = ".local/state/quietgap";
export const ACTIONS = `${STATE}/actions.ndjson`;
export const MANIFESTS = "app/.claude/docs/revival";

export function roleOf(role, kind, worktree, changes) {
  return { role, kind, branch: role, worktree, brief: `The brief of ${role}.`, items: ["12", "14"], ...changes };
}

export const manifestOf = (roles, changes) => ({
  revival: "docs",
  campaign: "docs-site",
  not_before: "2020-01-01T00:00:00+02:00",
  tick_minutes: 15,
  roles,
  ...changes,
});

/** A git repository with a manifest, seven open items, and no session alive. */
function campaign() {
  const box = sandbox();
  const app = box.path("app");
  const git = (...args) =>
    execFileSync("git", ["-C", app, "-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
      env: box.env,
      encoding: "utf8",
    }).trim();
  const roles = [roleOf("lead", "coordinator", app), roleOf("writer", "worker", box.path("writer"))];
  const saveManifest = (changes, name = "docs") => box.write(`${MANIFESTS}/${name}.json`, manifestOf(roles, changes));
  const manifest = saveManifest();
  git("init", "--quiet");
  git("checkout", "--quiet", "-b", "lead");
  git("commit", "--quiet", "--allow-empty", "-m", "Begin");
  box.write("open", "7");
  mkdirSync(box.path("calls"));

  const recordsIfAny = (name) => (existsSync(box.path(name)) ? box.records(name) : []);
  const waits = [];
  /** Runs revive. Each long wait is noted, and lasts as long as `meanwhile(ms)`, which may alter the world. */
  function reviveWhile(meanwhile, args = []) {
    const replacing = longSleeps((ms) => waits.push(ms) && meanwhile(ms));
    return box.run(["revive", ...args], { replacing });
  }
  return {
    ...box,
    app,
    git,
    roles,
    manifest,
    saveManifest,
    revive: (...args) => reviveWhile(() => {}, args),
    reviveWhile,
    waits: () => waits,
    actions: () => recordsIfAny(ACTIONS),
    /** Such as `refuse: bridge down`. */
    deeds: () => recordsIfAny(ACTIONS).map(({ action, reason }) => (reason ? `${action}: ${reason}` : action)),
    /** The working folder and then the arguments of each run of the launcher. */
    launches: () => readdirSync(box.path("calls")).map((name) => box.read(`calls/${name}`).split("\0").slice(0, -1)),
    locks: () => readdirSync(box.path(STATE)).filter((name) => name.endsWith(".lock")),
  };
}

export const NOTE_THE_CALL = `printf '%s\\0' "$(pwd -P)" "$@" > "$HOME/calls/$$"`;

function configurer(box, source, revive) {
  const open = { run: ["cat", box.path("open")], read: "number" };
  return (changes, others) =>
    box.configure({ source, revive: { manifests: [box.path(MANIFESTS)], open, ...revive, ...changes }, ...others });
}

/** The fleet is three files: ~/bridge and ~/health hold exit codes, and ~/sessions the list. */
export function commandCampaign() {
  const box = campaign();
  const exitWith = (name) => `exit $(cat ~/${name})`;
  const source = {
    type: "command",
    bridge: exitWith("bridge"),
    health: exitWith("health"),
    sessions: "cat ~/sessions",
  };
  for (const [name, text] of Object.entries({ bridge: "0", health: "0", sessions: "" })) box.write(name, text);
  box.standIn("launcher", `${NOTE_THE_CALL}\nprintf 's%s\\t%s\\n' $$ "$1" >> "$HOME/sessions"`);
  const configure = configurer(box, source, { launch: ["launcher", "{role}", "{model}", "{handoff}"] });
  configure();
  return { ...box, source, configure };
}

// As `claude --bg` does, it starts a daemon if need be and a worker, and returns. Here one process is both.
const CLAUDE = `
const { spawn, execFileSync } = require("node:child_process");
const fs = require("node:fs");
const home = process.env.HOME;
const child = spawn("sleep", ["600"], { detached: true, stdio: "ignore" });
const { pid } = child;
child.unref();
const procStart = process.platform === "linux"
  ? fs.readFileSync("/proc/" + pid + "/stat", "utf8").split(") ").at(-1).split(" ")[19]
  : execFileSync("ps", ["-o", "lstart=", "-p", String(pid)], { env: { ...process.env, LC_ALL: "C" } }).toString().trim();
fs.appendFileSync(home + "/spawned", JSON.stringify({ pid, procStart }) + "\\n");
const save = (name, value) => {
  fs.writeFileSync(home + "/draft", JSON.stringify(value));
  fs.renameSync(home + "/draft", home + "/.claude/" + name);
};
const { workers } = JSON.parse(fs.readFileSync(home + "/.claude/daemon/roster.json", "utf8"));
const name = process.argv[process.argv.indexOf("--name") + 1];
workers.new = { pid, procStart, replPid: pid, cwd: process.cwd(), dispatch: { source: "shell", seed: { name } } };
save("daemon.lock", { pid, procStart, startedAt: Date.now() });
save("daemon/roster.json", { workers });
`;

/** The fleet is a claude daemon over real processes, and `claude` a stand-in that adds a worker to it. */
export async function claudeCampaign() {
  const box = campaign();
  const fleet = await claudeFleet(box);
  box.standIn("claude", `${NOTE_THE_CALL}\nexec '${process.execPath}' '${box.write("claude.cjs", CLAUDE)}' "$@"`);
  onTestFinished(() => {
    for (const { pid, procStart } of existsSync(box.path("spawned")) ? box.records("spawned") : []) {
      if (isRunning(pid) && procStartOf(pid) === procStart) process.kill(pid, "SIGKILL");
    }
  });
  const configure = configurer(box, fleet.source);
  configure();
  return { ...box, fleet, configure };
}
