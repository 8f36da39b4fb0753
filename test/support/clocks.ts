// Clocks for a command that runs in process. Each function gives entries for the `replacing` option of `run`.
// Short waits and the timeouts of probes stay real, since the processes that they wait for are.
import fs from "node:fs";
import timers from "node:timers/promises";

const LONG_MS = 10_000;
const { setTimeout: sleep } = timers;
const { setTimeout: setRealTimeout } = globalThis;
const { openSync } = fs;
const now = performance.now.bind(performance);

/** A long sleep lasts only as long as `instead(ms)` does. */
export const longSleeps = (instead) => [[timers, "setTimeout", async (ms) => (ms < LONG_MS ? sleep(ms) : instead(ms))]];

/** A timeout of a minute or more expires at once. */
export const instantMinutes = () => [
  [globalThis, "setTimeout", (task, ms) => setRealTimeout(task, ms >= 60_000 ? 1 : ms)],
];

/** The clock that times a launch runs a hundred times too fast. */
export const fastStopwatch = () => [[performance, "now", () => now() * 100]];

/** A Linux host whose /proc/uptime is this file, and which has been awake for this many seconds. */
export const hostClocks = (uptimeFile, awake) => [
  [fs, "openSync", (path, ...rest) => openSync(path === "/proc/uptime" ? uptimeFile : path, ...rest)],
  [process, "hrtime", Object.assign(() => [awake, 0], { bigint: process.hrtime.bigint })],
];
