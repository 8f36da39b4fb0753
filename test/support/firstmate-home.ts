import { mkdirSync, symlinkSync, utimesSync } from "node:fs";

/** Epoch seconds, as firstmate writes them. */
export const secondsAgo = (seconds) => Math.floor(Date.now() / 1000) - seconds;

/** A task's pane, as a stand-in for tmux lists it. Without a foreground program, its process has ended. */
export const paneLine = (id, pid, foreground) =>
  `%${pid}\t0\t${pid}\t${foreground ? 0 : 1}\t${secondsAgo(0)}\t@${pid}\t1\t0\t\t${foreground ?? ""}\tfirstmate:fm-${id}\n`;

/** The files of a firstmate home, with a fresh beacon and no tasks. */
export function firstmateHome(box, { tmuxSocket = box.path("tmux.sock"), ...config } = {}) {
  const source = { type: "firstmate", dir: box.path("firstmate"), tmuxSocket };

  /** Writes a file of the home, last touched `age` seconds ago. */
  function write(name, content = "", age = 0) {
    const path = box.write(`firstmate/${name}`, content);
    utimesSync(path, secondsAgo(age), secondsAgo(age));
    return path;
  }

  /** A task launched `age` seconds ago. Other options are keys of its record. */
  function addTask(id, { age = 600, ...keys } = {}) {
    const meta = { window: `firstmate:fm-${id}`, harness: "claude", spawn_gen: `s${secondsAgo(age)}.41.7`, ...keys };
    if (!("worktree" in meta)) {
      meta.worktree = box.path("wt", id);
      mkdirSync(meta.worktree, { recursive: true });
    }
    const lines = Object.entries(meta).filter(([, value]) => value !== undefined);
    write(`state/${id}.meta`, lines.map(([key, value]) => `${key}=${value}\n`).join(""), age);
  }

  function setBusyState(id, state, age = 0) {
    write(`state/${id}.busy-gen`, "g1\n");
    write(`state/${id}.busy-state`, `v1 gen=g1 seq=7 state=${state} source=claude-hook ts=${secondsAgo(age)}\n`, age);
  }

  function lock(name, { pid, procStart }) {
    write(`state/${name}.owner/pid`, `${pid}\n`);
    if (procStart) write(`state/${name}.owner/pid-identity`, `linux-starttime=${procStart} cmdline-hex=62617368\n`);
    symlinkSync(`${name}.owner`, box.path("firstmate/state", name));
  }

  const beat = (age) => write("state/.last-watcher-beat", "", age);
  const script = (name, body) => box.write(`firstmate/bin/${name}`, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  beat(0);
  box.configure({ source, ...config });
  return { source, write, addTask, setBusyState, lock, beat, script };
}
