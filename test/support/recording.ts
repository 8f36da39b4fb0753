import { existsSync } from "node:fs";
import { expect } from "vitest";
import { eventually } from "./sandbox.js";

/** A command source with its bridge up and one session. */
export const STEADY = { type: "command", bridge: ["true"], sessions: ["echo", "w1"] };

/** Runs the recorder, which must succeed in silence, and returns the tick that it appended. */
export async function record(box, config, options) {
  if (config) box.configure(config);
  expect(await box.run(["heartbeat", "--once"], options)).toMatchObject({ code: 0, stdout: "", stderr: "" });
  return box.ticks().at(-1);
}

export const ticksSoFar = (box) => (existsSync(box.journal) ? box.read(box.journal).split("\n").length - 1 : 0);

/** A probe that hangs in a child of its own. `pids()` waits for the two processes. */
export function hangingProbe(box) {
  const file = box.path("hanging.pids");
  return {
    command: `sleep 600 & echo $$ $! > ${file}.tmp; mv ${file}.tmp ${file}; wait`,
    pids: async () => (await eventually(() => existsSync(file) && box.read(file))).trim().split(" ").map(Number),
  };
}

/** Writes a journal of ticks, each given as its age in minutes and what differs from a live one. */
export function writeJournal(box, ticks) {
  const now = Date.now();
  const lines = ticks.map(([minutesAgo, fields]) => ({
    at: new Date(now - minutesAgo * 60_000).toISOString(),
    ...{ bridge: "up", sessions: ["w1"], open: 3, host: "ada", fleet: "default", every: 300 },
    ...fields,
  }));
  box.write(box.journal, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
  return lines;
}
