import type { FormatRule, RuleTree } from "../../format.js";

export const STOPPING: FormatRule = { kind: "kick", match: "Stopping {name}...$" };
export const STOPPED: FormatRule = { kind: "exit", exit: "stopped", match: "Stopped {name}.$" };
export const STARTING: FormatRule = { kind: "start", match: "Starting {name}...$" };

/** These name a job: `unit - description`, or on older systems the description alone. */
const JOBS: RuleTree = [
  { kind: "hint", match: "Stopped target " },
  STOPPING,
  STOPPED,
  STARTING,
  { kind: "start", match: "Started {name}.$" },
  { kind: "label", match: ["Finished {name}.$", "Failed to start {name}.$"] },
];

export const MAIN_EXITS: FormatRule[] = [
  { kind: "exit", exit: "ended", status: "exit status 0", match: "exited, status=0/" },
  { kind: "exit", exit: "crashed", status: "exit status ", match: "exited, status={status}" },
  { kind: "exit", exit: "crashed", status: "signal ", match: "{_}, status={status}" },
];

/** These follow a unit's name. */
const UNITS: RuleTree = [
  { kind: "kick", match: "Sent signal {status} to main process {_} on client request" },
  { kind: "kick", status: "watchdog timeout", match: "Watchdog timeout" },
  { kind: "escalate", match: "State '{_}' timed out. Killing" },
  { after: ["Main process exited, code=", "main process exited, code="], rules: MAIN_EXITS },
  { kind: "exit", exit: "ended", status: "clean exit", match: ["Deactivated successfully", "Succeeded."] },
  { kind: "exit", exit: "crashed", status: "failed: ", match: "Failed with result '{status}'" },
  { kind: "label", match: "Scheduled restart job" },
];

export const REBOOT: FormatRule = { kind: "reboot", match: "Linux version " };
const KERNEL: RuleTree = [
  REBOOT,
  { kind: "suspend", match: ["PM: suspend entry", "PM: hibernation: hibernation entry"] },
  { kind: "resume", match: ["PM: suspend exit", "PM: hibernation: hibernation exit"] },
];

export const CLOCK_STEP: FormatRule = { kind: "clock-step" };
/** In JSON, a record whose boot or clocks may disagree with the one before. */
export const CLOCK_READING: FormatRule = { kind: "hint" };

export const RULES: RuleTree = [
  { after: ["systemd[{pid}]: ", "systemd: "], rules: [...JOBS, { after: ["{session}: "], rules: UNITS }] },
  // syslog keeps the kernel's own `[  123.456789] ` in front.
  { after: ["kernel: [{_}] ", "kernel: "], rules: KERNEL },
  CLOCK_STEP,
  CLOCK_READING,
];

export const MARKERS: FormatRule[] = [
  { kind: "reboot", match: ["-- Reboot --", "-- Boot "] },
  { kind: "hint", match: ["-- Logs begin ", "-- Journal begins "] },
];
