import { type Draft, plainIfEventless, type RuleTree, SUPERVISED, SYSLOG_STAMP } from "../format.js";
import { textFormat } from "../scan/readers.js";
import { OPEN } from "./quoting.js";

const OWN_LOG = String.raw`^\d{4}-\d\d-\d\d [\d:]{8}\.\d{6} (?:\(.*?\) )?<\w+>: `;
/** Up to macOS 11. */
const SYSTEM_LOG = String.raw`^${SYSLOG_STAMP}\S+ `;

const EXITS: RuleTree = [
  {
    after: ["due to "],
    rules: [
      { kind: "exit", exit: "ended", status: "exit(0)", match: "exit(0)" },
      { kind: "exit", exit: "stopped", match: "{status} | sent by launchd[" },
      // Whoever else sent the signal stays in the status.
      { kind: "exit", exit: "crashed", match: ["{status}[", "{status}, ran for", "{status}"] },
    ],
  },
  { kind: "exit", exit: "crashed", status: "exit status ", match: "with abnormal code: {status}" },
  {
    after: ["with exit reason ({_}) - "],
    rules: [
      // macOS ends idle services this way all the time.
      { kind: "exit", exit: "ended", status: "idle exit", match: "JETSAM_REASON_MEMORY_IDLE_EXIT" },
      {
        kind: "exit",
        exit: "crashed",
        cause: "oom",
        by: "jetsam",
        status: "JETSAM_",
        match: ["JETSAM_{status},", "JETSAM_{status}"],
      },
      { kind: "exit", exit: "crashed", match: ["{status},", "{status}"] },
    ],
  },
];

export const launchd = textFormat({
  name: "launchd",
  quoting: OPEN,
  supervisor: "launchd",
  pairing: SUPERVISED,
  // system.log names no domain and logs no start, and a `pid/` domain lasts no longer than its process.
  serviceOf: ({ session, group }) => (group && !group.startsWith("pid/") ? session : undefined),
  signature: new RegExp(String.raw`${OWN_LOG}|${SYSTEM_LOG}(?:com\.apple\.|syslogd\[\d+\]: ASL )`),
  shape: new RegExp(String.raw`${OWN_LOG}|${SYSTEM_LOG}[^[]{1,80}\[\d+\]`),
  stamps: ["syslog"],
  heads: ["{time} ({session}) <{_}>: ", "{time} {_} ", "{time}"],
  rules: [
    { kind: "start", match: "Successfully spawned " },
    { kind: "retry", match: "Service only ran for " },
    { kind: "kick", match: "signaled service: {status}" },
    { after: ["exited ", "com.apple.xpc.launchd[{_}] ({session}): Service exited "], rules: EXITS },
    {
      kind: "host-stop",
      says: "the host was shut down",
      match: ["shutdown[{_}]: SHUTDOWN_TIME", "halt[{_}]: SHUTDOWN_TIME"],
    },
    { kind: "host-stop", says: "the host was told to reboot", match: "reboot[{_}]: SHUTDOWN_TIME" },
    { kind: "reboot", match: "bootlog[{_}]: BOOT_TIME" },
  ],
  settle: nameServices,
  traitsOf: plainIfEventless,
  samples: [
    ["start system/job", "2026-11-02 09:00:00.000001 (system/job [70]) <Notice>: Successfully spawned job[70]"],
    ["kick system/job", "2026-11-02 09:01:00.000001 (system/job [70]) <Notice>: signaled service: Killed: 9"],
    ["exit system/job", "2026-11-02 09:01:01.000001 (system/job) <Notice>: exited due to SIGKILL | sent by launchd[1]"],
    ["exit job", "Nov  2 09:02:00 mac com.apple.xpc.launchd[1] (job[71]): Service exited with abnormal code: 1"],
    ["reboot", "Nov  2 09:05:00 localhost bootlog[0]: BOOT_TIME 1793610300 0"],
  ],
});

// A line names `domain/label [PID]`. The pid changes with each run, so it is no part of the session.
function nameServices(events: Draft): void {
  const setters = new Map<string, (row: number) => void>();
  for (let row = 0; row < events.length; row++) {
    const session = events.field(row, "session")?.replace(/ ?\[[^[]*\]$/, "");
    if (session === undefined) continue;
    if (!setters.has(session)) {
      const [, group, name] = /^(?:(.*)\/)?(.*)$/s.exec(session) ?? [];
      setters.set(session, events.setterOf({ session, name, group }));
    }
    setters.get(session)?.(row);
  }
}
