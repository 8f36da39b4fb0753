import { SECOND } from "../../util/duration.js";
import { UNSTATED } from "../assemble/log-events.js";
import type { LogFormat } from "../format.js";
import { CLOSE_BRACKET, OPEN_BRACKET, seek } from "../scan/ascii.js";
import { type EventTable, NUMBER, SESSION } from "../scan/event-table.js";
import { Literal } from "../scan/literal.js";
import { lazily, type TemplateRule, Templates } from "../scan/templates.js";
import type { TextPool } from "../scan/text-pool.js";

const retire = (cause: string): TemplateRule => ({
  name: "kick",
  kind: "kick",
  routine: true,
  status: cause,
  match: `retire {session}: ${cause}{status}`,
});

/** After `bg `. */
const SESSION_RULES: TemplateRule[] = [
  { name: "start", kind: "start", match: "spawned {session} " },
  { name: "start", kind: "start", match: "spawned {session}" },
  { name: "start", kind: "start", match: "claimed-spare {session} " },
  { name: "start", kind: "start", match: "claimed-spare {session}" },
  ...["settled", "stale-spare", "empty-idle"].map(retire),
  { name: "kick", kind: "kick", match: "retire {session}: {status}" },
  { name: "exit", kind: "exit", exit: "ended", status: "done", match: "settled {session} (done){status}" },
  { name: "exit", kind: "exit", exit: "crashed", status: "crashed", match: "settled {session} (crashed){status}" },
  // `killed` names no actor, so it is neither a crash nor a deliberate stop.
  { name: "exit", kind: "exit", exit: "unclear", status: "killed", match: "settled {session} (killed){status}" },
  { name: "exit", kind: "exit", exit: "unclear", match: "settled {session} ({status})" },
  { name: "adopt", kind: "adopt", match: "adopt: adopted={number} respawned={detail} dead={status} " },
  { name: "adopt", kind: "adopt", match: "adopt: adopted={number} respawned={detail} dead={status}" },
];

const DAEMON_RULES: TemplateRule[] = [
  { name: "daemon start", kind: "daemon-start", match: "─── daemon start" },
  { name: "daemon refused", kind: "daemon-refused", match: "another daemon won the lock race" },
  { name: "daemon refused", kind: "daemon-refused", match: "another daemon is already running" },
  { name: "shutdown", kind: "daemon-stop", match: "shutting down (cause={detail},{_}live_workers={number})" },
  { name: "shutdown", kind: "daemon-stop", match: "shutting down" },
  { name: "no successor", kind: "no-successor", match: "upgrade self-respawn failed to spawn" },
  { name: "login lost", kind: "login-lost", match: "auth: proactive refresh failed, signalling re-auth required" },
  { name: "login back", kind: "login-back", match: "auth: token found via keychain re-check" },
  { name: "login back", kind: "login-back", match: "auth: token refreshed" },
];

const shutdown = (reason: string, rule: Partial<TemplateRule>): TemplateRule => ({
  name: "shutdown",
  kind: "daemon-stop",
  status: reason,
  match: `shutting down (cause=${reason},{_}live_workers={number})`,
  ...rule,
});
DAEMON_RULES.unshift(
  shutdown("upgrade", { says: "the daemon had stopped for an upgrade", handsOver: true }),
  shutdown("idle_exit", { says: "the daemon had left, having nothing to serve (idle_exit)", routine: true }),
  shutdown("signal", { says: "the daemon had been stopped by a signal" }),
);

const RULES = [...SESSION_RULES, ...DAEMON_RULES];
const BARE_SHUTDOWN = DAEMON_RULES.find(({ match }) => match === "shutting down");
const tables = lazily(() => ({
  session: new Templates(RULES, SESSION_RULES),
  daemon: new Templates(RULES, DAEMON_RULES),
}));
const BG = new Literal("bg ");
const REPEAT_WINDOW = 5 * SECOND;

/** The log of Claude Code's background daemon: `[2026-11-02T09:00:01.020Z] [bg] bg spawned e5f60718 (shell)`. */
export const claude: LogFormat = {
  name: "claude",
  rules: RULES,
  pairing: { beforeMs: 0, afterMs: 30 * SECOND, supervised: false },
  runsAgents: true,
  chatters: true,
  signature: /^\[\d{4}-[\d-]{5}T[\d:.]+Z\] \[(?:bg|supervisor)\] /,
  shape: /^\[\d{4}-[\d-]{5}T[\d:.]+Z\] \[/,

  reader(summary) {
    const { session, daemon } = tables();
    const { stamp, events } = summary;
    return {
      read(_block, view, start, end) {
        const stampEnd = view.getUint8(start) === OPEN_BRACKET ? stamp.iso(view, start + 1, end) : -1;
        if (stampEnd < 0 || view.getUint8(stampEnd) !== CLOSE_BRACKET) return false;
        const message = Math.min(end, seek(view, CLOSE_BRACKET, stampEnd + 3, end) + 2);
        if (BG.isAt(view, message, end)) {
          const row = session.apply(summary, view, message + BG.length, end);
          if (row >= 0 && (events.rule(row).kind !== "adopt" || events.get(row, NUMBER) > 0)) summary.markActivity();
        } else {
          const row = daemon.apply(summary, view, message, end);
          if (row >= 0 && events.rule(row) === BARE_SHUTDOWN) events.set(row, NUMBER, UNSTATED);
          // A shutdown that counts live workers is proof of life.
          if (row >= 0 && events.get(row, NUMBER) > 0) summary.markActivity();
        }
        summary.markDated();
        return true;
      },
    };
  },

  settle: dropRepeatedExits,
};

// `settled` can repeat. But a respawn is not logged, so another crash or another outcome is another exit.
function dropRepeatedExits(events: EventTable, texts: TextPool): void {
  const lastExit = new Int32Array(texts.size);
  for (let row = 0; row < events.length; row++) {
    const { kind, exit } = events.rule(row);
    const session = events.get(row, SESSION);
    if (kind === "start" || kind === "kick") lastExit[session] = 0;
    if (kind !== "exit") continue;
    const before = (lastExit[session] as number) - 1;
    const saysTheSame = before >= 0 && exit !== "crashed" && events.rule(before) === events.rule(row);
    const isRepeat = saysTheSame || (before >= 0 && events.time(row) - events.time(before) < REPEAT_WINDOW);
    if (isRepeat) events.drop(row);
    else lastExit[session] = row + 1;
  }
}
