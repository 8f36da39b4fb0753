import type { FormatRule, RuleTree } from "../../format.js";

export const STOPPING: FormatRule = { kind: "kick", match: "Stopping {name}...$" };
export const STOPPED: FormatRule = { kind: "exit", exit: "stopped", match: "Stopped {name}.$" };
export const STARTING: FormatRule = { kind: "start", match: "Starting {name}...$" };
export const STARTED: FormatRule = { kind: "start", isUp: true, match: "Started {name}.$" };
/** A oneshot's end, which under a user's manager has no other line. */
export const FINISHED: FormatRule = { kind: "exit", exit: "ended", status: "clean exit", match: "Finished {name}.$" };
export const CLOSED: FormatRule = { kind: "hint", match: "Closed {name}.$" };
export const NO_DEPENDENCY: FormatRule = {
  kind: "no-start",
  status: "a dependency failed",
  match: "Dependency failed for {name}.$",
};

/** These name a job: `unit - description`, or on older systems the description alone. */
const JOBS: RuleTree = [
  { kind: "hint", match: "Stopped target " },
  ...[STOPPING, STOPPED, STARTING, STARTED, FINISHED, CLOSED, NO_DEPENDENCY],
  { kind: "no-start", match: "Failed to start {name}.$" },
];

const hostStop = (says: string, ...targets: string[]): FormatRule => ({ kind: "host-stop", says, match: targets });
/** It is reached on the way to each of the others. */
export const SHUTDOWN = hostStop("the host was shut down", "Shutdown.", "System Shutdown.", "shutdown.target");
export const SWITCH_ROOT: FormatRule = { kind: "hint", match: ["Switch Root.", "initrd-switch-root.target"] };
const TARGETS: RuleTree = [
  SHUTDOWN,
  SWITCH_ROOT,
  hostStop(
    "the host was powered off",
    "Power-Off.",
    "System Power Off.",
    "poweroff.target",
    "Halt.",
    "System Halt.",
    "halt.target",
  ),
  hostStop(
    "the host was told to reboot",
    "Reboot.",
    "System Reboot.",
    "reboot.target",
    "Reboot via kexec.",
    "kexec.target",
  ),
  hostStop("the manager was told to exit", "Exit the Session.", "exit.target"),
];

export const MAIN_EXITS: FormatRule[] = [
  { kind: "exit", exit: "ended", status: "exit status 0", match: "exited, status=0/" },
  { kind: "exit", exit: "crashed", status: "exit status ", match: "exited, status={status}" },
  { kind: "exit", exit: "crashed", status: "signal ", match: "{_}, status={status}" },
];
export const RESULT: FormatRule = {
  kind: "exit",
  exit: "crashed",
  status: "failed: ",
  match: "Failed with result '{status}'",
};
const FAILED = { kind: "exit", exit: "crashed", status: "failed" } as const;
export const JOB_LOST: FormatRule = { kind: "hint", match: "Job {_} failed with result 'dependency'" };

const OOM_KILLER = { cause: "oom", by: "the OOM killer" } as const;
const OOMD = { cause: "oom", by: "systemd-oomd" } as const;

/** These follow a unit's name. Version 219 has some in lower case. */
const UNITS: RuleTree = [
  // Programs take these for orders to reload, to reopen their logs, and the like.
  { kind: "hint", match: ["HUP", "USR", "CONT", "WINCH", "RTMIN"].map((name) => `Sent signal SIG${name}`) },
  { kind: "kick", match: "Sent signal {status} to main process {_} on client request" },
  { kind: "kick", cause: "watchdog", status: "watchdog timeout", match: ["Watchdog timeout", "watchdog timeout"] },
  {
    kind: "kick",
    cause: "watchdog",
    says: "when it asked its watchdog to",
    status: "watchdog request",
    match: "Watchdog request",
  },
  {
    kind: "kick",
    cause: "timeout",
    says: "for not starting in time",
    match: ["start", "Start"].flatMap((word) =>
      ["", "-pre", "-post"].map((step) => `${word}${step} operation timed out`),
    ),
  },
  {
    kind: "kick",
    cause: "timeout",
    says: "at its runtime limit",
    match: ["Service reached runtime time limit", "Scope reached runtime time limit"],
  },
  { kind: "kick", ...OOM_KILLER, match: "A process of this unit has been killed by the OOM killer" },
  { kind: "kick", ...OOMD, match: "systemd-oomd killed " },
  {
    kind: "escalate",
    match: ["State '{_}' timed out. Killing", "Stopping timed out. Killing", "stop{_} timed out. Killing"],
  },
  { after: ["Main process exited, code=", "main process exited, code="], rules: MAIN_EXITS },
  { kind: "exit", exit: "ended", status: "clean exit", match: ["Deactivated successfully", "Succeeded."] },
  {
    kind: "gave-up",
    match: [
      "Start request repeated too quickly",
      "start request repeated too quickly",
      "Failed with result 'start-limit",
    ],
  },
  RESULT,
  { ...FAILED, match: "Unit entered failed state" },
  {
    kind: "retry",
    match: ["Scheduled restart job", "Service {_}, scheduling restart", "holdoff time over", "has no holdoff time"],
  },
  JOB_LOST,
];

const MANAGER: RuleTree = [
  ...JOBS,
  { after: ["Reached target "], rules: TARGETS },
  { ...FAILED, match: "Unit {session} entered failed state" },
  { kind: "gave-up", match: "start request repeated too quickly for {session}" },
  // Version 219 has no colon after the unit in some lines.
  { after: ["{session} "], rules: UNITS },
];

/** A kill that no manager reports is its own exit, so the line is both. */
export const KERNEL_KILL: FormatRule = {
  ...{ kind: "exit", exit: "crashed", ...OOM_KILLER, also: { kind: "kick", ...OOM_KILLER } },
  match: ["Out of memory: ", "Memory cgroup out of memory: ", "Out of memory ({_}): ", ""].map(
    (lead) => `${lead}Killed process {pid} ({status})`,
  ),
};
export const OOMD_KILL: FormatRule = {
  ...{ kind: "exit", exit: "crashed", ...OOMD, also: { kind: "kick", ...OOMD } },
  match: "Killed {status} due to ",
};
/** Newer kernels name the victim's control group just before. */
export const VICTIM: FormatRule = { kind: "hint", match: "oom-kill:{_}task_memcg={status}," };

export const REBOOT: FormatRule = { kind: "reboot", match: "Linux version " };
const KERNEL: RuleTree = [
  ...[REBOOT, KERNEL_KILL, VICTIM],
  { kind: "suspend", match: ["PM: suspend entry", "PM: hibernation: hibernation entry"] },
  { kind: "resume", match: ["PM: suspend exit", "PM: hibernation: hibernation exit"] },
];
const SLEEP: RuleTree = [
  { kind: "suspend", match: ["Performing sleep operation", "Entering sleep state", "Suspending system"] },
  { kind: "resume", match: ["System returned from sleep", "System resumed"] },
];

/** The rest are given to events while they are settled. This one is for an exit whose result alone tells its cause. */
export const EXIT_BY_RESULT = new Map<string | null, FormatRule>([
  ["oom-kill", { kind: "exit", exit: "crashed", ...OOM_KILLER }],
  ["watchdog", { kind: "exit", exit: "crashed", cause: "watchdog" }],
  ["timeout", { kind: "exit", exit: "crashed", cause: "timeout" }],
]);
export const STOPPING_AT_LOGOUT: FormatRule = { kind: "kick", cause: "shutdown" };
export const STOPPING_IN_BOOT: FormatRule = { kind: "kick", routine: true, says: "as part of the boot" };
export const MANAGER_EXIT: FormatRule = { kind: "hint" };
export const CLOCK_STEP: FormatRule = { kind: "clock-step" };
/** In JSON, a record whose boot or clocks may disagree with the one before. */
export const CLOCK_READING: FormatRule = { kind: "hint" };

/** `journalctl -o with-unit` names a program by its unit. */
export const RULES: RuleTree = [
  {
    after: ["systemd[{pid}]: ", "systemd: ", "init.scope[{pid}]: ", "user@{_}.service/init.scope[{pid}]: "],
    rules: MANAGER,
  },
  // syslog keeps the kernel's own `[  123.456789] ` in front.
  { after: ["kernel: [{_}] ", "kernel: "], rules: KERNEL },
  { after: ["systemd-oomd{_}: "], rules: [OOMD_KILL] },
  { after: ["systemd-sleep{_}: ", "systemd-suspend{_}: ", "systemd-hibernate{_}: "], rules: SLEEP },
  ...[...EXIT_BY_RESULT.values(), STOPPING_AT_LOGOUT, STOPPING_IN_BOOT, MANAGER_EXIT, CLOCK_STEP, CLOCK_READING],
];

export const MARKERS: FormatRule[] = [
  { kind: "reboot", match: ["-- Reboot --", "-- Boot "] },
  { kind: "hint", match: ["-- Logs begin ", "-- Journal begins "] },
];
