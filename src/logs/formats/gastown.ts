import { MINUTE } from "../../util/duration.js";
import { type Draft, type FormatRule, WITHIN_30S } from "../format.js";
import { textFormat } from "../scan/readers.js";
import { OPEN } from "./quoting.js";

/** Each heartbeat reports again what is still wrong, and heartbeats are at most this far apart. */
const REPEAT_WINDOW = 15 * MINUTE;

const deacon = { name: "deacon" };
const TERMINATED: FormatRule = { kind: "kick", says: "as an orphan", match: "Sent SIGTERM to PID {session} (" };
const KILLED: FormatRule = { ...TERMINATED, match: "Sent SIGKILL to PID {session} (" };
const ESCALATED: FormatRule = { kind: "escalate" };

/** Gas Town's daemon/daemon.log. Its agents live in tmux, and outlive the daemon. */
export const gastown = textFormat({
  name: "gastown",
  quoting: OPEN,
  supervisor: "Gas Town",
  pairing: { ...WITHIN_30S, afterMs: 10 * MINUTE, startConfirms: true },
  runsAgents: true,
  chatters: true,
  startsCanBeMissing: true,
  groupNoun: "rig",
  unconfirmedAdvice: "Gas Town logs no exits, so only a session's next start confirms a kick.",
  shape: /^\d{4}\/\d\d\/\d\d [\d:]{8} /,
  signature:
    /^[\d/]{10} [\d:]{8} (?:Heartbeat starting \(recovery|Daemon running, recovery|Deacon (?:started|stuck|is in)|CRASH DETECTED: polecat|(?:Witness|Refinery) session for|Stuck-agent-dog: )/,
  heads: ["{time} ", "{time}"],
  rules: [
    { kind: "hint", showsWork: true, firstOnly: true, match: "Heartbeat starting" },
    { kind: "start", fields: deacon, match: "Deacon started successfully" },
    { kind: "start", fields: { name: "mayor" }, match: "Mayor started successfully" },
    { kind: "start", fields: { name: "witness" }, match: "Witness session for {group} started successfully" },
    { kind: "start", fields: { name: "refinery" }, match: "Refinery session for {group} started successfully" },
    { kind: "start", match: "Successfully restarted crashed polecat {group}/{name}" },
    {
      kind: "kick",
      cause: "watchdog",
      says: "as stuck",
      fields: deacon,
      status: "stuck for ",
      match: "Deacon stuck for {status} - restarting session",
    },
    {
      kind: "kick",
      cause: "watchdog",
      says: "as stuck",
      fields: deacon,
      match: "Stuck-agent-dog: killing stuck Deacon session",
    },
    { after: ["  ", ""], rules: [TERMINATED, KILLED, ESCALATED] },
    {
      kind: "exit",
      exit: "crashed",
      neverAnswers: true,
      status: "found dead",
      match: "CRASH DETECTED: polecat {group}/{name} has hook_bead={id} ",
    },
    { kind: "gave-up", fields: deacon, match: "Deacon is in crash loop, skipping restart" },
    { kind: "daemon-start", match: "Daemon running, recovery heartbeat" },
    { kind: "daemon-stop", match: ["Received signal {status}, shutting down", "Daemon stopped"] },
  ],
  settle(events) {
    nameSessions(events);
    foldRepeats(events);
  },
  samples: [
    ["daemon-start", "2026/01/25 18:45:44 Daemon running, recovery heartbeat interval 3m0s"],
    ["", "2026/01/25 18:45:44 Heartbeat starting (recovery-focused)"],
    ["start shop/witness", "2026/01/25 18:45:50 Witness session for shop started successfully"],
    ["kick deacon watchdog", "2026/01/25 18:48:45 Deacon stuck for 1h3m0s - restarting session"],
    ["start deacon", "2026/01/25 18:48:52 Deacon started successfully"],
    [
      "exit shop/nux",
      "2026/01/25 18:48:53 CRASH DETECTED: polecat shop/nux has hook_bead=s-1 but session gt-nux is dead",
    ],
    ["", "2026/01/25 18:51:53 CRASH DETECTED: polecat shop/nux has hook_bead=s-1 but session gt-nux is dead"],
    ["kick 4120", "2026/01/25 18:51:54   Sent SIGTERM to PID 4120 (claude)"],
    ["escalate 4120", "2026/01/25 18:54:54   Sent SIGKILL to PID 4120 (claude)"],
    ["gave-up deacon", "2026/01/25 18:54:55 Deacon is in crash loop, skipping restart"],
    ["daemon-stop", "2026/01/25 18:55:00 Received signal terminated, shutting down"],
  ],
});

function nameSessions(events: Draft): void {
  const setterFor = events.oncePer(["group", "name"], (row) => {
    const [group, name] = [events.field(row, "group"), events.field(row, "name")];
    return group || name ? events.setterOf({ session: group ? `${group}/${name}` : name }) : undefined;
  });
  for (let row = 0; row < events.length; row++) setterFor(row)?.(row);
}

function foldRepeats(events: Draft): void {
  const last = new Map<string | null, { rule: FormatRule; at: number; bead: string | null }>();
  for (let row = 0; row < events.length; row++) {
    const session = events.field(row, "session");
    const own = { rule: events.rule(row), at: events.time(row), bead: events.field(row, "id") };
    const { rule, at, bead } = own;
    const before = last.get(session);
    const isRecent = before !== undefined && at - before.at <= REPEAT_WINDOW;
    last.set(session, own);
    if (rule === KILLED && isRecent && before.rule === TERMINATED) events.setRule(row, ESCALATED);
    else if (rule.kind === "gave-up" && before?.rule === rule) events.drop(row);
    else if (rule.kind === "exit" && before?.rule === rule && before.bead === bead && isRecent) events.drop(row);
  }
}
