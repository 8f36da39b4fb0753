import { mkdirSync } from "node:fs";
import { createServer } from "node:net";
import { onTestFinished } from "vitest";
import { startProcess } from "./processes.js";

export const SECRET = "s3cret-t0ken";

/** The files of a Claude Code daemon, over real processes and a real socket. */
export async function claudeFleet(box) {
  const source = { type: "claude", dir: box.path(".claude"), socketDir: box.path("sock") };
  const daemon = startProcess();
  const workers = {};
  const saveRoster = () => box.write(".claude/daemon/roster.json", { proto: 1, supervisorPid: daemon.pid, workers });
  const saveLock = (changes) =>
    box.write(".claude/daemon.lock", {
      pid: daemon.pid,
      startedAt: Date.now(),
      procStart: daemon.procStart,
      ...changes,
    });

  function addWorker(id, { name, status = "idle", progress = Date.now(), agent = startProcess(), ...entry } = {}) {
    const { pid, procStart } = agent;
    workers[id] = {
      pid,
      procStart,
      replPid: pid,
      replProcStart: procStart,
      cwd: box.home,
      startedAt: Date.now(),
      dispatch: { source: "shell", env: { TOKEN: SECRET }, seed: { intent: SECRET, name } },
      rvAuth: SECRET,
      ptyAuth: SECRET,
      ...entry,
    };
    saveRoster();
    if (status) box.write(`.claude/sessions/${pid}.json`, { pid, procStart, status, statusUpdatedAt: progress });
    return agent;
  }

  mkdirSync(source.socketDir);
  const fleet = { source, daemon, workers, addWorker, saveLock, saveRoster, connections: 0 };
  const server = createServer((client) => {
    fleet.connections += 1;
    client.destroy();
  });
  await new Promise((listening) => server.listen(box.path("sock/control.sock"), listening));
  onTestFinished(() => void server.close());
  saveLock();
  saveRoster();
  box.configure({ source });
  return fleet;
}
