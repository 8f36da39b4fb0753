import { type Draft, type FormatRule, plainIfEventless, SUPERVISED } from "../format.js";
import { textFormat } from "../scan/readers.js";
import { PLAIN_QUOTING } from "./quoting.js";

/** The worker's own last line, which does not tell how it went. */
const LEAVING: FormatRule = { kind: "exit", exit: "ended", match: "Worker exiting (pid: {session})" };
const THREW: FormatRule = { kind: "exit", exit: "crashed", status: "exception", match: "Exception in worker process" };
const ORPHANED: FormatRule = {
  kind: "exit",
  exit: "crashed",
  status: "its master had died",
  match: "Parent changed, shutting down",
};
const CANNOT_BOOT: FormatRule = { kind: "gave-up", match: "Reason: {status}.$" };
const CANNOT_LISTEN: FormatRule = {
  kind: "daemon-failed",
  status: "could not listen on ",
  match: "Can't connect to {status}",
};
/** These come before it, at levels that hide the master's start. */
const STILL_TRYING: FormatRule = {
  kind: "hint",
  match: ["Connection in use: ", "Retrying in 1 second.", "connection to {_} failed: "],
};

const stop = (says: string, match: string[]): FormatRule => ({ kind: "daemon-stop", stopsAll: true, says, match });

/** A session is a worker's pid. */
export const gunicorn = textFormat({
  name: "gunicorn",
  quoting: { privateAfter: PLAIN_QUOTING.privateAfter },
  supervisor: "gunicorn",
  pairing: SUPERVISED,
  provesQuiet: true,
  shape: /^\[?\d{4}-\d\d-\d\d [\d:]{8}(?: [+-]\d{4}\])? \[\d+\] \[[A-Z]+\] /,
  signature:
    /^\[?[\d-]{10} [^a-z]{8,15} \[\d+\] \[[A-Z]+\] (?:Starting gunicorn |Booting worker with|WORKER TIMEOUT|Worker (?:\(pid:|with pid |exiting \())/,
  // An app can fill the log with lines of its own.
  sufficientShape: /^\[[\d-]{10} [\d:]{8} [+-]\d{4}\] \[\d+\] \[[A-Z]+\] /,
  traitsOf: plainIfEventless,
  heads: ["[{time}] [{pid}] [{_}] ", "{time} [{pid}] [{_}] ", "[{time}]"],
  rules: [
    { kind: "start", match: "Booting worker with pid: {session}" },
    { kind: "kick", cause: "watchdog", says: "on a worker timeout", match: "WORKER TIMEOUT (pid:{session})" },
    LEAVING,
    THREW,
    ORPHANED,
    {
      after: ["Worker (pid:{session}) ", "Worker with pid {session} "],
      rules: [
        {
          kind: "exit",
          exit: "stopped",
          status: "signal SIGTERM",
          match: ["was sent SIGTERM", "was terminated due to signal 15$"],
        },
        // "Perhaps out of memory?" follows every SIGKILL, gunicorn's own included, and proves nothing.
        {
          kind: "exit",
          exit: "crashed",
          status: "signal ",
          match: ["was sent {status}!", "was terminated due to signal {status}"],
        },
        {
          kind: "exit",
          exit: "crashed",
          status: "exit status ",
          match: ["exited with code {status}.", "exited with code {status}"],
        },
      ],
    },
    CANNOT_BOOT,
    { kind: "daemon-start", match: "Starting gunicorn " },
    CANNOT_LISTEN,
    STILL_TRYING,
    stop("gunicorn was stopped by a signal", [
      "Handling signal: term",
      "Handling signal: int",
      "Handling signal: quit",
    ]),
    stop("gunicorn shut down", ["Shutting down: Master"]),
  ],
  settle(events) {
    foldExits(events);
    followMasters(events);
  },
  samples: [
    ["daemon-start", "[2026-11-02 09:00:00 +0000] [100] [INFO] Starting gunicorn 23.0.0"],
    ["start 101", "[2026-11-02 09:00:00 +0000] [101] [INFO] Booting worker with pid: 101"],
    ["kick 101 watchdog", "[2026-11-02 09:01:00 +0000] [100] [CRITICAL] WORKER TIMEOUT (pid:101)"],
    ["", "[2026-11-02 09:01:00 +0000] [101] [INFO] Worker exiting (pid: 101)"],
    ["exit 101", "[2026-11-02 09:01:01 +0000] [100] [ERROR] Worker (pid:101) was sent SIGKILL! Perhaps out of memory?"],
    ["daemon-stop", "[2026-11-02 09:02:00 +0000] [100] [INFO] Handling signal: term"],
  ],
});

// A worker tells of its own exit, and the master may then tell how it went, twice.
function foldExits(events: Draft): void {
  const exits = events.rowBySession();
  for (let row = 0; row < events.length; row++) {
    const rule = events.rule(row);
    const { kind } = rule;
    if (rule === THREW || rule === ORPHANED) events.setField(row, "session", events.field(row, "pid"));
    if (kind === "start" || kind === "kick") exits.forget(row);
    if (kind !== "exit") continue;
    const before = exits.get(row);
    const saysMore = before === undefined || (rule !== LEAVING && [LEAVING, THREW].includes(events.rule(before)));
    if (before !== undefined) events.drop(saysMore ? before : row);
    if (saysMore) exits.keep(row);
  }
}

function followMasters(events: Draft): void {
  let [start, startBefore, stop, exit, attempt]: (number | undefined)[] = [];
  let isServing = false;
  for (let row = 0; row < events.length; row++) {
    const rule = events.rule(row);
    if (rule === ORPHANED || rule === CANNOT_BOOT) isServing = false;
    if (rule.kind === "daemon-start") [startBefore, start] = [start, row];
    else if (rule.kind === "start" || rule.kind === "kick") isServing = true;
    else if (rule === STILL_TRYING) attempt = row;
    else if (rule === CANNOT_LISTEN) {
      // An app can write such a line too. A master that is refused beside a working one does no harm.
      const isOwn = (other?: number) => other !== undefined && events.field(other, "pid") === events.field(row, "pid");
      if (isServing || !(isOwn(start) || isOwn(attempt))) events.drop(row);
      if (start === undefined || !isOwn(start)) continue;
      events.drop(start);
      start = startBefore;
    } else if (rule.kind === "exit") exit = rule.exit === "crashed" || exit === undefined ? row : exit;
    else if (rule === CANNOT_BOOT) {
      // The master's last lines are then no orderly shutdown.
      if (stop !== undefined) events.drop(stop);
      if (exit !== undefined) events.setField(row, "session", events.field(exit, "session"));
    } else if (rule.kind === "daemon-stop") {
      stop = row;
      // In an upgrade with no downtime, the old master stops after the new one has started.
      isServing = start !== undefined && events.field(start, "pid") !== events.field(row, "pid");
      if (start === undefined || !isServing) continue;
      events.drop(start);
      events.drop(row);
    }
  }
}
