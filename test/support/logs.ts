import { expect } from "vitest";
import { sandbox } from "./sandbox.js";

export const MINUTE = 60_000;
export const T0 = Date.parse("2026-08-28T00:00:00Z");

/** The instant this many minutes after T0, as reports print it. */
export const minute = (count) => new Date(T0 + Math.round(count * MINUTE)).toISOString();
export const second = (count) => minute(count / 60);

export const text = (lines) => `${lines.flat(3).join("\n")}\n`;

/** A synthetic tick at a minute. By default two sessions are alive, one is busy, and 7 items are open. */
export function tick(at, fields = {}) {
  const uptime = 1000 + Math.round(at * 60);
  const usual = { bridge: "up", sessions: ["a1", "b2"], open: 7, busy: ["a1"], host: "ada", fleet: "default" };
  return JSON.stringify({ v: 1, at: minute(at), ...usual, every: 300, boot: "b1", uptime, awake: uptime, ...fields });
}

/** Ticks every five minutes, both ends included. `fields` may be a function of the minute. */
export function ticks(from, to, fields = {}) {
  const minutes = Array.from({ length: (to - from) / 5 + 1 }, (_, index) => from + 5 * index);
  return minutes.map((at) => tick(at, typeof fields === "function" ? fields(at) : fields));
}

export const NOBODY = { bridge: "down", sessions: [], busy: [] };

/** Synthetic argus lines, timed in seconds. */
export const argus = {
  line: (at, message) => `time=${second(at)} level=INFO msg=${message}`,
  status: (at) => argus.line(at, '"[hera] status ok" role=coord status=working orch=docs'),
  kick: (at, task = "1", role = "video", outcome = "kicked_stuck") =>
    argus.line(at, `"[hera] revive" orch=docs role=${role} task_id=${task} outcome=${outcome}`),
  exit: (at, task = "1", fields = 'stopped=true err="exit status 143"') =>
    argus.line(at, `"session exited" task=${task} ${fields} lastOutputBytes=512`),
  crash: (at, task = "1") => argus.exit(at, task, 'stopped=false err="exit status 1"'),
  start: (at, task = "1") => argus.line(at, `"runner.Start: OK" task=${task} pid=77`),
};

/** Synthetic lines of Claude Code's daemon, timed in minutes. */
export const claude = {
  bg: (at, message) => `[${minute(at)}] [bg] bg ${message}`,
  daemon: (at, message) => `[${minute(at)}] [supervisor] ${message}`,
  start: (at) => claude.daemon(at, "─── daemon start ─── version=2.1.300 pid=41200 origin=transient"),
  shutdown: (at, cause, workers) =>
    claude.daemon(at, `shutting down (cause=${cause}, uptime=60s, leases=0, live_workers=${workers})`),
};

/** Writes files, given as lines or as raw content, and runs `analyze` on them. */
export function runOn(files, flags = [], options = {}) {
  const box = sandbox();
  const named = Array.isArray(files) ? { "input.log": files } : files;
  for (const [name, content] of Object.entries(named))
    box.write(name, Array.isArray(content) ? text(content) : content);
  return box.run(["analyze", ...Object.keys(named), ...flags], options);
}

export async function reportOn(files, flags = [], options = {}) {
  const { code, stdout, stderr } = await runOn(files, ["--json", ...flags], options);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  return JSON.parse(stdout);
}

/** Each kick's line, with its exit's line or null. */
export const pairsIn = ({ kicks }) => kicks.map(({ line, exit }) => [line, exit?.line ?? null]);

export function expectStatesToFillWindow({ timelines, window }) {
  for (const { segments, totals } of timelines) {
    expect(Object.values(totals).reduce((sum, ms) => sum + ms)).toBe(Date.parse(window.to) - Date.parse(window.from));
    for (const [index, { from, to }] of segments.entries()) {
      expect(from).toBe(segments[index - 1]?.to ?? window.from);
      expect(to >= from).toBe(true);
    }
  }
}
