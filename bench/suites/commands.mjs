import { spawn } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ms, table, times, verdict } from "../table.mjs";
import { BARE_NODE, library, PROJECT, quietgap } from "../workbench.mjs";

const DAY = 86_400_000;
const WORKERS = 6;

/** Every command against the start of Node, on a claude fleet of real processes. It needs Linux's /proc. */
export function commands(bench, { bytes, days }) {
  const save = (name, value) => {
    mkdirSync(dirname(bench.path(name)), { recursive: true });
    writeFileSync(bench.path(name), JSON.stringify(value));
    return bench.path(name);
  };
  const processes = Array.from({ length: 1 + WORKERS }, () => spawn("sleep", ["3600"], { stdio: "ignore" }));
  try {
    const [daemon, ...workers] = processes.map(({ pid }) => ({
      pid,
      procStart: readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ")[19],
    }));
    const entry = (worker, index) => [
      `w${index}`,
      { ...worker, replPid: worker.pid, cwd: bench.path(), dispatch: { seed: { name: `role-${index}` } } },
    ];
    save(".claude/daemon.lock", { ...daemon, startedAt: Date.now() });
    save(".claude/daemon/roster.json", { workers: Object.fromEntries(workers.map(entry)) });
    for (const worker of workers)
      save(`.claude/sessions/${worker.pid}.json`, { ...worker, status: "idle", statusUpdatedAt: Date.now() });
    const role = {
      role: "role-0",
      kind: "coordinator",
      branch: "main",
      worktree: bench.path(),
      brief: "Lead.",
      items: [],
    };
    const manifest = save("docs.json", {
      revival: "docs",
      campaign: "docs",
      not_before: "2024-01-01T00:00:00Z",
      tick_minutes: 20,
      roles: [role],
    });
    const config = {
      host: "synthetic",
      source: { type: "claude", socketDir: dirname(save("socket/control.sock", "")) },
    };
    const counted = { ...config, open: { run: ["echo", "7"], read: "number" } };
    save(".config/quietgap/config.json", config);

    const withJournal = (name, length) => {
      const { file, discard } = bench.input("journal", {
        days: length,
        start: Math.floor(Date.now() / DAY - length) * DAY,
      });
      copyFileSync(file, bench.path(name));
      discard();
      return ["--config", save(`${name}.json`, { ...config, journal: bench.path(name) })];
    };
    const year = withJournal("year.ndjson", days);
    const huge = withJournal("huge.ndjson", Math.ceil(bytes / 1.2e6));
    const probed = ["--config", save("counted.json", counted)];
    // A fleet with nothing open is at ease, and one whose sessions are gone is not. The first run tells of that, once.
    const notifying = (name, fleet) => {
      const notify = { run: ["cat"], after: "1m" };
      return [
        "--config",
        save(`${name}.json`, { ...config, ...fleet, notify, journal: bench.path(name, "heartbeat.ndjson") }),
      ];
    };
    const atEase = notifying("at-ease", { open: { file: save("TODO.md", "") } });
    const stopped = notifying("stopped", { source: { type: "command", bridge: ["true"], sessions: ["true"] } });
    mkdirSync(bench.path("stopped"));
    copyFileSync(bench.path("year.ndjson"), bench.path("stopped/heartbeat.ndjson"));
    const every = ["--every", "1m"];
    measure(bench, [
      ["`heartbeat --once`", quietgap("heartbeat", "--once"), 2],
      [`The same, with a journal of ${bytes / 1e6} MB`, quietgap("heartbeat", "--once", ...huge), 2],
      ["The same, with a command that counts open items", quietgap("heartbeat", "--once", ...probed)],
      ["A tick with `notify`, while all is well", quietgap("heartbeat", "--once", ...every, ...atEase), 2],
      [`The same in an outage, with ${days} days of ticks`, quietgap("heartbeat", "--once", ...every, ...stopped)],
      ["`notify --test`, to a command", quietgap("notify", "--test", ...atEase)],
      ["`analyze samples/daemon.log`", quietgap("analyze", join(PROJECT, "samples/daemon.log")), 5],
      ["`analyze samples/overnight`", quietgap("analyze", join(PROJECT, "samples/overnight")), 5],
      ["`analyze samples/agents`", quietgap("analyze", join(PROJECT, "samples/agents")), 5],
      [`\`status\`, with ${days} days of ticks`, quietgap("status", ...year), 5],
      ["`triage`, with the same", quietgap("triage", ...year)],
      ["`kick --dry-run`", quietgap("kick", "w1", "--dry-run")],
      ["`revive`, with its coordinator alive", quietgap("revive", manifest, ...probed)],
      ["`manifest check`", quietgap("manifest", "check", manifest)],
      ["`pause`", quietgap("pause")],
      ["`resume`", quietgap("resume")],
      ["`init`", quietgap("init", "--force", "--config", bench.path("new.json"))],
      ["`cron install`", quietgap("cron", "install")],
      ["`cron status`", quietgap("cron", "status")],
      ["`cron remove`", quietgap("cron", "remove")],
      ["The library's `record()`, in a new process", library("record")],
    ]);
    for (const name of ["year.ndjson", "huge.ndjson", "stopped"]) rmSync(bench.path(name), { recursive: true });
  } finally {
    for (const child of processes) child.kill();
  }
}

function measure(bench, cases) {
  const row = table("Commands", "Command", "Time", "`node -e 0`", "Ratio", "Target");
  for (const [name, command, limit] of cases) {
    // Findings are exit 1, and as good a run as any.
    const [own, bare] = bench.time([command, BARE_NODE], { rounds: 21, codes: [0, 1] });
    row(name, ms(own), ms(bare), times(own / bare), limit ? `${limit}× at most, ${verdict(own <= limit * bare)}` : "");
  }
}
