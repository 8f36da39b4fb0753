import { SECOND } from "../../util/duration.js";
import { type Draft, type FormatRule, WITHIN_30S } from "../format.js";
import { textFormat } from "../scan/readers.js";
import { CLAUDE_QUOTING } from "./quoting.js";

const REPEAT_WINDOW = 5 * SECOND;

/** A retirement is `WHY, idle 61m`, and may be said to have come early. */
const retire = (why: string, rule: Partial<FormatRule>): FormatRule[] => [
  {
    ...rule,
    kind: "kick",
    cause: "memory",
    says: "for want of memory",
    status: why,
    match: `${why}{status} [low memory]$`,
  },
  { ...rule, kind: "kick", status: why, match: `${why}{status}` },
];

const LOGIN_BACK: FormatRule = {
  kind: "login-back",
  match: ["auth: token found via keychain re-check", "auth: token refreshed", "auth: proactive refresh succeeded"],
};
/** It is logged all the time, and matters only while the login is lost. */
const LOGIN_WORKS: FormatRule = { kind: "hint", firstOnly: true, match: "auth: scheduling proactive refresh" };
const IDLE_EXIT = { says: "the daemon had left, having nothing to serve (idle_exit)", routine: true };

const shutdown = (reason: string, rule: Partial<FormatRule>): FormatRule => ({
  kind: "daemon-stop",
  status: reason,
  match: `shutting down (cause=${reason},{_}live_workers={alive})`,
  ...rule,
});

// What follows the outcome is free text, which can quote a prompt or a command, so it is never read.
const OUTCOMES: FormatRule[] = [
  { kind: "exit", exit: "ended", status: "done", match: "done)" },
  { kind: "exit", exit: "crashed", status: "crashed", match: "crashed)" },
  // `killed` names no actor, so it is neither a crash nor a deliberate stop.
  { kind: "exit", exit: "unclear", status: "killed", match: "killed)" },
  { kind: "exit", exit: "unclear", match: "{status})" },
];

/** The log of Claude Code's background daemon. */
export const claude = textFormat({
  name: "claude",
  quoting: CLAUDE_QUOTING,
  supervisor: "Claude Code's daemon",
  pairing: WITHIN_30S,
  runsAgents: true,
  provesQuiet: true,
  signature: /^\[?\d{4}-[\d-]{5}T[\d:.]+Z\]? \[(?:bg|supervisor)\] /,
  shape: /^\[\d{4}-[\d-]{5}T[\d:.]+Z\] \[|^\d{4}-[\d-]{5}T[\d:.]+Z \[(?:bg|supervisor)\] /,
  heads: ["[{time}] [{_}] ", "{time} [{_}] ", "[{time}]"],
  rules: [
    { kind: "start", match: ["bg spawned {session} ", "bg spawned {session}"] },
    { kind: "start", match: ["bg claimed-spare {session} ", "bg claimed-spare {session}"] },
    {
      after: ["bg retire {session}: "],
      rules: [
        ...["settled", "stale-spare", "empty-idle"].flatMap((why) => retire(why, { routine: true })),
        ...retire("idle-prompt", { cause: "idle" }),
        ...retire("", {}),
      ],
    },
    { after: ["bg settled {session} ("], rules: OUTCOMES },
    {
      after: ["bg adopt: adopted={alive} respawned={respawned} ", "bg adopt: adopted={alive} "],
      rules: [{ kind: "adopt", match: ["dead={dead} ", "dead={dead}"] }],
    },
    { kind: "daemon-start", match: "─── daemon start" },
    { kind: "daemon-refused", match: ["another daemon won the lock race", "another daemon is already running"] },
    shutdown("upgrade", { says: "the daemon had stopped for an upgrade", handsOver: true }),
    shutdown("idle_exit", IDLE_EXIT),
    { kind: "daemon-stop", ...IDLE_EXIT, status: "idle_exit", stopsAll: true, match: "idle {_} with no clients" },
    shutdown("signal", { says: "the daemon had been stopped by a signal" }),
    { kind: "daemon-stop", match: ["shutting down (cause={status},{_}live_workers={alive})", "shutting down"] },
    { kind: "no-successor", match: "upgrade self-respawn failed to spawn" },
    { kind: "login-lost", match: "auth: proactive refresh failed, signalling re-auth required" },
    LOGIN_BACK,
    LOGIN_WORKS,
    { kind: "remark", says: "the daemon was low on memory", match: ["bg: low memory", "bg low memory"] },
  ],
  settle(events) {
    dropRepeatedExits(events);
    if (events.mayHold(({ kind }) => kind === "login-lost")) endLoginOutages(events);
  },
  samples: [
    ["daemon-start", "[2026-11-02T09:00:00.010Z] [supervisor] ─── daemon start ─── version=2.1.300 pid=41200"],
    ["adopt", "[2026-11-02T09:00:00.750Z] [bg] bg adopt: adopted=1 respawned=0 dead=0"],
    ["start e5f60718", "[2026-11-02T09:00:01.020Z] [bg] bg spawned e5f60718 (shell)"],
    ["kick e5f60718 idle", "[2026-11-02T10:01:00.800Z] [bg] bg retire e5f60718: idle-prompt, idle 61m"],
    ["exit e5f60718", "[2026-11-02T10:01:01.200Z] [bg] bg settled e5f60718 (done)"],
    ["", "[2026-11-02T10:01:01.300Z] [bg] bg settled e5f60718 (done)"],
    ["login-lost", "2026-11-02T10:01:02.000Z [supervisor] auth: proactive refresh failed, signalling re-auth required"],
    ["login-back", "2026-11-02T10:01:03.000Z [supervisor] auth: scheduling proactive refresh in 28560s"],
    ["daemon-stop", "[2026-11-02T10:01:06.204Z] [supervisor] shutting down (cause=idle_exit, live_workers=0)"],
  ],
});

// `settled` can repeat. But a respawn is not logged, so another crash or another outcome is another exit.
function dropRepeatedExits(events: Draft): void {
  const lastExit = events.rowBySession();
  for (let row = 0; row < events.length; row++) {
    const rule = events.rule(row);
    if (rule.kind === "start" || rule.kind === "kick") lastExit.forget(row);
    if (rule.kind !== "exit") continue;
    const before = lastExit.get(row);
    const saysTheSame = before !== undefined && rule.exit !== "crashed" && events.rule(before) === rule;
    if (saysTheSame || (before !== undefined && events.time(row) - events.time(before) < REPEAT_WINDOW))
      events.drop(row);
    else lastExit.keep(row);
  }
}

function endLoginOutages(events: Draft): void {
  let isLost = false;
  for (let row = 0; row < events.length; row++) {
    if (isLost && events.rule(row) === LOGIN_WORKS) events.setRule(row, LOGIN_BACK);
    const { kind } = events.rule(row);
    if (kind === "login-lost" || kind === "login-back") isLost = kind === "login-lost";
  }
}
