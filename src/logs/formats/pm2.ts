import { MINUTE, SECOND } from "../../util/duration.js";
import { type Draft, type FormatRule, SUPERVISED } from "../format.js";
import { textFormat } from "../scan/readers.js";
import { OPEN } from "./quoting.js";

const OLD_PROCESS = "_old_";

// pm2 prints SIGINT when there was no signal, so with that word only the code counts.
const EXITS: FormatRule[] = [
  { kind: "exit", exit: "ended", status: "exit status 0", match: ["[0] via signal [SIGINT]", "0$"] },
  { kind: "exit", exit: "crashed", status: "exit status ", match: "[{status}] via signal [SIGINT]" },
  { kind: "exit", exit: "crashed", status: "signal ", match: "[{_}] via signal [{status}]" },
  { kind: "exit", exit: "crashed", status: "signal SIG", match: "SIG{status}" },
  { kind: "exit", exit: "crashed", status: "exit status ", match: "{status}" },
];

const ONLINE: FormatRule = { kind: "start", firstOnly: true, match: "online" };
const KICK: FormatRule = { kind: "kick", match: "Stopping app:{name} id:{id}" };

/** pm2 calls such an app online, and never tries again. The error names no app. */
const NOT_SPAWNED: FormatRule = {
  kind: "no-start",
  cause: "gave-up",
  status: "spawn ",
  match: "Error: spawn {status}",
};
/** Where the system refuses at once, as when memory is short, the app is never called online. */
const SPAWN_REFUSED: FormatRule = { ...NOT_SPAWNED, match: "Trace: Error: spawn {status}" };
/** Either, where it could be any of several apps'. */
const ONE_NOT_SPAWNED: FormatRule = { kind: "exit", exit: "crashed", status: "spawn " };
/** An app's program, and not one that pm2 runs itself to measure and to kill its apps. */
const APP_PROGRAM = /^(?!(?:ps|pgrep|wmic|getconf|powershell\S*) ).+ E[A-Z]+$/;
/** How many rows around the error are searched for its app. */
const SPAWN_REACH = 16;

/** These tell why the kick that follows is given. */
const OVER_MEMORY: FormatRule = {
  kind: "hint",
  cause: "memory",
  match: "[PM2][WORKER] Process {id} restarted because it exceeds --max-memory-restart",
};
const FILE_CHANGED: FormatRule = {
  kind: "hint",
  cause: "watch",
  match: [
    "Change detected on path {status} for app {name} - restarting",
    "Change detected for app name: {name} - restarting",
  ],
};
const KICKS_WITH_CAUSE = (["memory", "watch", "reload"] as const).flatMap((cause) =>
  [false, true].map((overlaps): FormatRule => ({ kind: "kick", cause, overlaps })),
);

export const pm2 = textFormat({
  name: "pm2",
  quoting: OPEN,
  supervisor: "pm2",
  pairing: SUPERVISED,
  provesQuiet: true,
  // An app's id can change when the daemon restarts.
  serviceOf: ({ session, name }) => name ?? session,
  restartsWithinMs: 15 * SECOND,
  shape: /^(?:\d{4}-\d\d-\d\d[T ][\d:.]{8,12}(?:Z| ?[+-][\d:]+)?: |\[[\d-]{10}[T ][^a-z]{8,20}\] PM2 )/,
  signature:
    /^\[?[\d-]{10}[T ][^a-z]{8,20}[:\]] (?:PM2 (?:log|error): |App (?:\[|name:)|Stopping app:|Starting execution sequence)/,
  heads: [
    ...["{time}: PM2 log: ", "{time}: PM2 error: ", "{time}: "],
    ...["[{time}] PM2 log: ", "[{time}] PM2 error: ", "[{time}] ", "{time}"],
  ],
  rules: [
    {
      after: ["App [{session}] ", "App name:{name} id:{id} "],
      rules: [
        { kind: "start", match: "starting in" },
        ONLINE,
        { after: ["exited with code ", "with id [{id}] and pid [{_}], exited with code "], rules: EXITS },
      ],
    },
    { kind: "start", match: "Starting execution sequence in {_} for app name:{name} id:{id}" },
    ...[NOT_SPAWNED, SPAWN_REFUSED, ONE_NOT_SPAWNED, OVER_MEMORY, FILE_CHANGED, KICK, ...KICKS_WITH_CAUSE],
    { kind: "cancel", match: "app={name} id={id} does not have a pid" },
    { kind: "escalate", match: "Process with pid {_} still alive after" },
    { kind: "gave-up", match: "Script {_} had too many unstable restarts" },
    { kind: "daemon-start", match: "--- New PM2 Daemon started" },
    {
      kind: "daemon-stop",
      stopsAll: true,
      says: "pm2 was stopped by a signal",
      match: "pm2 has been killed by signal",
    },
    { kind: "daemon-stop", stopsAll: true, says: "pm2 was shut down", match: "PM2 successfully stopped" },
  ],
  settle(events) {
    nameSessions(events);
    if (events.mayHold(({ kind }) => kind === "no-start")) nameFailedSpawns(events);
    explainKicks(events);
  },
  samples: [
    ["daemon-start", "2026-11-02T09:00:00: PM2 log: --- New PM2 Daemon started ---"],
    ["start web:0", "2026-11-02T09:00:00: PM2 log: App [web:0] starting in -fork mode-"],
    ["", "2026-11-02T09:00:00: PM2 log: App [web:0] online"],
    ["", "2026-11-02T09:01:00: PM2 log: Change detected on path app.js for app web - restarting"],
    ["kick web:0 watch", "2026-11-02T09:01:00: PM2 log: Stopping app:web id:0"],
    ["exit web:0", "2026-11-02T09:01:01: PM2 log: App [web:0] exited with code [0] via signal [SIGINT]"],
    ["start web:0", "2026-11-02 09:02:00: Starting execution sequence in -fork mode- for app name:web id:0"],
    ["exit web:0", "[2026-11-02 09:02:01] PM2 log: App name:web id:0 exited with code SIGSEGV"],
    ["gave-up web:0", "2026-11-02T09:02:01: PM2 log: Script /srv/app.js had too many unstable restarts (16). Stopped."],
    ["start web:0", "2026-11-02T09:02:30: PM2 log: App [web:0] starting in -fork mode-"],
    ["no-start web:0 gave-up", "2026-11-02T09:02:30: PM2 error: Error: spawn node ENOENT"],
    ["daemon-stop", "2026-11-02T09:03:00: PM2 log: PM2 successfully stopped"],
  ],
});

// Some lines say `NAME:ID`, and others give the two apart. A reload's old process is the same session.
function nameSessions(events: Draft): void {
  const setterFor = events.oncePer(["session", "name", "id"], (row) => {
    const [app, ownId] = [events.field(row, "name") ?? events.field(row, "session"), events.field(row, "id")];
    if (app === null) return undefined;
    const written = ownId === null ? app : `${app}:${ownId}`;
    const [, name = written, id = ""] = /^(.*):([^:]*)$/.exec(written) ?? [];
    return events.setterOf({ session: written.replace(`:${OLD_PROCESS}`, ":"), name, id });
  });
  for (let row = 0; row < events.length; row++) if (events.rule(row).kind !== "hint") setterFor(row)?.(row);
}

function nameFailedSpawns(events: Draft): void {
  for (let row = 0; row < events.length; row++) {
    const rule = events.rule(row);
    if (rule.kind !== "no-start") continue;
    const isOfApp = rule === SPAWN_REFUSED || APP_PROGRAM.test(events.field(row, "status") ?? "");
    const [app, ...others] = isOfApp ? suspectsOf(row, events) : [];
    if (app === undefined) events.drop(row);
    else if (others.length > 0) events.setRule(row, ONE_NOT_SPAWNED);
    else events.setField(row, "session", app);
  }
}

/** The error comes straight after its app's `online`. With `wait_ready` that line comes seconds later instead. */
function suspectsOf(error: number, events: Draft): Set<string | null> {
  const suspects = new Set<string | null>();
  const ownOnline = events.rule(error) === NOT_SPAWNED ? error - 1 : undefined;
  for (let row = Math.max(0, error - SPAWN_REACH); row < Math.min(events.length, error + SPAWN_REACH); row++) {
    const [rule, app] = [events.rule(row), events.field(row, "session")];
    if (Math.abs(events.time(row) - events.time(error)) > SECOND) continue;
    if (rule.kind === "start" && (rule === ONLINE ? row === ownOnline : row < error)) suspects.add(app);
    else if (rule === ONLINE || (rule.kind === "no-start" && row < error)) suspects.delete(app);
  }
  return suspects;
}

function explainKicks(events: Draft): void {
  const lastEvent = events.rowBySession();
  const lastKick = events.rowBySession();
  const reloads = events.rowBySession();
  /** The last line that gave a reason, by the id or the name in it. */
  const reasons = new Map<string | null | undefined, number>();
  let lastExit: number | undefined;
  for (let row = 0; row < events.length; row++) {
    const rule = events.rule(row);
    const id = events.field(row, "id");
    const isOld = id?.startsWith(OLD_PROCESS) === true;
    if (rule.kind === "hint") reasons.set(id ?? events.field(row, "name"), row);
    else if (rule.kind === "gave-up" && lastExit !== undefined)
      events.setField(row, "session", events.field(lastExit, "session"));
    // `online` matters only where the log begins after the start.
    else if (rule === ONLINE && lastEvent.get(row) !== undefined) events.drop(row);
    // An old process that leaves by itself, once the new one is up, ends nothing.
    else if (rule.kind === "exit" && isOld && reloads.get(row) === undefined) events.drop(row);
    else if (rule.kind === "exit" && isOld) reloads.forget(row);
    else if (rule.kind === "exit") lastExit = row;
    else if (rule === KICK && (isOld || reasons.size > 0)) {
      const reason = Math.max(
        reasons.get(id?.replace(OLD_PROCESS, "")) ?? -1,
        reasons.get(events.field(row, "name")) ?? -1,
      );
      const applies = reason > (lastKick.get(row) ?? -1) && events.time(row) - events.time(reason) <= MINUTE;
      const cause = applies ? events.rule(reason).cause : isOld ? "reload" : undefined;
      events.setRule(row, KICKS_WITH_CAUSE.find((kick) => kick.cause === cause && kick.overlaps === isOld) ?? KICK);
      if (applies) events.setField(row, "status", events.field(reason, "status"));
      lastKick.keep(row);
      if (isOld) reloads.keep(row);
    }
    lastEvent.keep(row);
  }
}
