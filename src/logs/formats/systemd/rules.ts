import { lazily, type TemplateRule, Templates } from "../../scan/templates.js";

export const STOPPING: TemplateRule = { name: "kick", kind: "kick", match: "Stopping {name}...$" };
export const STOPPED: TemplateRule = { name: "exit", kind: "exit", exit: "stopped", match: "Stopped {name}.$" };
export const STARTING: TemplateRule = { name: "start", kind: "start", match: "Starting {name}...$" };
const NO_SESSION = { name: "target", kind: "hint" } as const;

/** These name a job: `unit - description`, or on older systems the description alone. */
const JOB_RULES: TemplateRule[] = [
  { ...NO_SESSION, match: "Stopped target " },
  STOPPING,
  STOPPED,
  STARTING,
  { name: "start", kind: "start", match: "Started {name}.$" },
  { name: "job", kind: "label", match: "Finished {name}.$" },
  { name: "job", kind: "label", match: "Failed to start {name}.$" },
];

// On older systems the sentence began in lower case.
const main = (rule: Pick<TemplateRule, "exit" | "status">, rest: string): TemplateRule[] =>
  ["Main", "main"].map((word) => ({
    name: "exit",
    kind: "exit",
    ...rule,
    match: `${word} process exited, code=${rest}`,
  }));

export const MAIN_EXITS = [
  ...main({ exit: "ended", status: "exit status 0" }, "exited, status=0/"),
  ...main({ exit: "crashed", status: "exit status " }, "exited, status={status}"),
  ...main({ exit: "crashed", status: "signal " }, "{_}, status={status}"),
];

/** These follow `UNIT: `. */
const UNIT_RULES: TemplateRule[] = [
  { name: "kick", kind: "kick", match: "Sent signal {status} to main process {_} on client request" },
  { name: "kick", kind: "kick", status: "watchdog timeout", match: "Watchdog timeout" },
  { name: "escalation", kind: "escalate", match: "State '{_}' timed out. Killing" },
  ...MAIN_EXITS,
  { name: "exit", kind: "exit", exit: "ended", status: "clean exit", match: "Deactivated successfully" },
  { name: "exit", kind: "exit", exit: "ended", status: "clean exit", match: "Succeeded." },
  { name: "exit", kind: "exit", exit: "crashed", status: "failed: ", match: "Failed with result '{status}'" },
  { name: "job", kind: "label", match: "Scheduled restart job" },
];

export const REBOOT: TemplateRule = { name: "reboot", kind: "reboot", match: "Linux version " };
const KERNEL_RULES: TemplateRule[] = [
  REBOOT,
  { name: "suspend", kind: "suspend", match: "PM: suspend entry" },
  { name: "resume", kind: "resume", match: "PM: suspend exit" },
  { name: "suspend", kind: "suspend", match: "PM: hibernation: hibernation entry" },
  { name: "resume", kind: "resume", match: "PM: hibernation: hibernation exit" },
];

export const CLOCK_STEP: TemplateRule = { name: "clock step", kind: "clock-step" };
/** In JSON, a record whose boot or clocks may disagree with the one before. */
export const CLOCK_READING: TemplateRule = { name: "clock reading", kind: "hint" };

export const RULES = [...JOB_RULES, ...UNIT_RULES, ...KERNEL_RULES, CLOCK_STEP, CLOCK_READING];

export const tables = lazily(() => ({
  job: new Templates(RULES, JOB_RULES),
  unit: new Templates(RULES, UNIT_RULES),
  kernel: new Templates(RULES, KERNEL_RULES),
}));
