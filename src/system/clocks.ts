import { uptime } from "node:os";
import type { ProbeContext } from "../model/observation.js";
import { type HostClocks, UNKNOWN } from "../model/tick.js";
import { SECOND } from "../util/duration.js";
import { type Platform, THIS_PLATFORM } from "./platform.js";
import { runProbe } from "./probe.js";
import { readSmallFile } from "./read-file.js";

/** What lets a later reader tell a reboot, a sleep and a step of the wall clock apart. */
export async function readHostClocks(context: ProbeContext, platform: Platform = THIS_PLATFORM): Promise<HostClocks> {
  return platform.name === "linux" ? linuxClocks(platform.proc) : macClocks(context);
}

export const bootedAt = (): number => Date.now() - uptime() * SECOND;

// /proc/uptime is CLOCK_BOOTTIME, which counts sleep. hrtime is CLOCK_MONOTONIC, which does not.
function linuxClocks(proc: string): HostClocks {
  const firstMatch = (path: string, pattern: RegExp) => {
    const file = readSmallFile(`${proc}/${path}`);
    return file.known ? file.value?.text.match(pattern)?.[0] : undefined;
  };
  const seconds = firstMatch("uptime", /^\d+/);
  return {
    boot: firstMatch("sys/kernel/random/boot_id", /^[\da-f]{8}/) ?? UNKNOWN,
    uptime: seconds === undefined ? UNKNOWN : Number(seconds),
    awake: process.hrtime()[0],
  };
}

// Every clock that Node offers on macOS counts sleep, so the last sleep and wake stand in for `awake`.
async function macClocks(context: ProbeContext): Promise<HostClocks> {
  // Cron's PATH lacks /usr/sbin.
  const env = { PATH: `${(context.env ?? process.env).PATH}:/usr/sbin` };
  const names = ["kern.bootsessionuuid", "kern.sleeptime", "kern.waketime"];
  const sysctl = await runProbe(["sysctl", ...names], { timeoutMs: context.timeoutMs, env });
  const text = sysctl.known ? sysctl.value.stdout : "";
  const instant = (name: string) => {
    const seconds = new RegExp(`^kern.${name}: \\{ sec = (\\d+)`, "m").exec(text)?.[1];
    return seconds === undefined ? UNKNOWN : Number(seconds) * SECOND;
  };
  return {
    boot: /^kern.bootsessionuuid: ([\dA-F]{8})/im.exec(text)?.[1]?.toLowerCase() ?? UNKNOWN,
    uptime: Math.floor(uptime()),
    awake: UNKNOWN,
    slept: instant("sleeptime"),
    woke: instant("waketime"),
  };
}
