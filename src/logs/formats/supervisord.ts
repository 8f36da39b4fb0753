import { MINUTE, SECOND } from "../../util/duration.js";
import { type Draft, type FormatRule, SUPERVISED } from "../format.js";
import { textFormat } from "../scan/readers.js";
import { OPEN } from "./quoting.js";

/** In a container, every supervisord has the same low pid. */
const LOWEST_TELLING_PID = 100;

const stop = (says: string): FormatRule => ({ kind: "daemon-stop", stopsAll: true, says });
const SHUT_DOWN = stop("supervisord was shut down");
const RELOADED = { ...stop("supervisord was reloaded"), handsOver: true };
const ABOUT_TO_START: FormatRule = { kind: "hint" };

export const supervisord = textFormat({
  name: "supervisord",
  quoting: OPEN,
  supervisor: "supervisord",
  pairing: SUPERVISED,
  provesQuiet: true,
  serviceOf: ({ session }) => session,
  restartsWithinMs: 5 * SECOND,
  shape: /^\d{4}-\d\d-\d\d [\d:]{8},\d{3} [A-Z]{4} /,
  signature:
    /^[\d-]{10} [\d:]{8},\d{3} (?:DEBG '.+' std(?:out|err) output:$|[A-Z]{4} (?:spawn(?:ed: '|err: )|(?:exited|stopped): \S+ \(|(?:success|gave up): \S+ entered|supervisord started|waiting for .+ to (?:stop|die)$|reaped unknown pid))/,
  // The level differs between versions, so it is passed over.
  heads: ["{time} {_} ", "{time}"],
  rules: [
    { kind: "start", match: "spawned: '{session}' with pid" },
    { kind: "kick", match: "waiting for {session} to stop$" },
    { kind: "kick", match: "waiting for {session} to die$", separator: ", ", also: SHUT_DOWN },
    { kind: "escalate", match: "killing '{session}' ({_}) with SIGKILL" },
    { kind: "exit", exit: "stopped", match: "stopped: {session} ({status})$" },
    { kind: "exit", exit: "ended", match: "exited: {session} ({status}; expected)$" },
    { kind: "exit", exit: "crashed", match: "exited: {session} ({status}; not expected)$" },
    {
      after: ["spawnerr: "],
      rules: [
        { kind: "no-start", match: ["{_} for '{session}': {status}", "{status} to spawn '{session}'", "{status}"] },
      ],
    },
    { kind: "gave-up", match: "gave up: {session} entered FATAL state" },
    { kind: "daemon-start", match: "supervisord started with pid {pid}", also: ABOUT_TO_START },
    { ...stop("supervisord was stopped by a signal"), match: "received {status} indicating exit request" },
    { ...RELOADED, match: "received {status} indicating restart request" },
    RELOADED,
  ],
  settle(events) {
    if (events.mayHold(({ kind }) => kind === "no-start")) nameFailedStarts(events);
    if (!events.mayHold(({ kind }) => kind === "daemon-start" || kind === "daemon-stop")) return;
    findReloads(events);
    dropSecondDaemons(events);
  },
  samples: [
    ["daemon-start", "2026-11-02 09:00:00,123 INFO supervisord started with pid 400"],
    ["start web", "2026-11-02 09:00:01,123 INFO spawned: 'web' with pid 4120"],
    ["no-start job", "2026-11-02 09:00:01,200 INFO spawnerr: can't find command 'run-job'"],
    [
      "gave-up job",
      "2026-11-02 09:00:08,000 INFO gave up: job entered FATAL state, too many start retries too quickly",
    ],
    ["daemon-stop, kick web", "2026-11-02 09:01:00,123 INFO waiting for web to die"],
    ["escalate web", "2026-11-02 09:01:10,123 WARN killing 'web' (4120) with SIGKILL"],
    ["exit web", "2026-11-02 09:01:10,200 WARN stopped: web (terminated by SIGKILL)"],
  ],
});

// `supervisorctl reload` logs no order. It looks like a shutdown, or like nothing, until the same pid starts again.
function findReloads(events: Draft): void {
  let [pid, order]: [number | null, number | undefined] = [null, undefined];
  for (let row = 0; row < events.length; row++) {
    const rule = events.rule(row);
    if (rule === ABOUT_TO_START) events.drop(row);
    else if (rule.kind === "start") order = undefined;
    else if (rule === SHUT_DOWN && order !== undefined) events.drop(row);
    else if (rule.kind === "daemon-stop") order ??= row;
    else if (rule.kind === "daemon-start") {
      const next = events.count(row, "pid");
      const isReload = next !== null && next === pid && next >= LOWEST_TELLING_PID;
      if (isReload && (order === undefined || events.rule(order) === SHUT_DOWN))
        events.setRule(order ?? row - 1, RELOADED);
      [pid, order] = [next, undefined];
    }
  }
}

// A program that exits once more than the newest daemon has started it shows that the daemon before is still there.
function dropSecondDaemons(events: Draft): void {
  let [running, inherited] = [new Set<string | null>(), new Set<string | null>()];
  let start = -1;
  for (let row = 0; row < events.length; row++) {
    const { kind } = events.rule(row);
    if (kind === "daemon-start") [running, inherited, start] = [new Set(), running, row];
    else if (kind === "start") running.add(events.field(row, "session"));
    else if (
      kind === "exit" &&
      !running.delete(events.field(row, "session")) &&
      inherited.has(events.field(row, "session"))
    )
      events.drop(start);
  }
}

// Most failures to spawn name the command and not the program. Programs are given up on in the order of their failing.
function nameFailedStarts(events: Draft): void {
  const lastExit = events.rowBySession();
  let nameless: number[] = [];
  for (let row = 0; row < events.length; row++) {
    const { kind } = events.rule(row);
    if (kind === "daemon-start") nameless = [];
    else if (kind === "no-start" && events.field(row, "session") === null) nameless.push(row);
    else if (kind === "exit" || kind === "no-start") lastExit.keep(row);
    if (kind !== "gave-up" || nameless[0] === undefined) continue;
    const exit = lastExit.get(row);
    if (exit !== undefined && events.time(row) - events.time(exit) < MINUTE) continue;
    const reason = events.field(nameless[0], "status");
    const isOwn = (failure: number) => events.field(failure, "status") === reason;
    for (const failure of nameless.filter(isOwn)) events.setField(failure, "session", events.field(row, "session"));
    nameless = nameless.filter((failure) => !isOwn(failure));
  }
}
