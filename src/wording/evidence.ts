import type { Action } from "../model/action.js";
import { CAUSES, type Cause } from "../model/causes.js";
import type { DaemonEvent, Ending, EventKind, FormatTraits } from "../model/event.js";
import type { Evidence } from "../model/report.js";
import { formatDuration } from "../util/duration.js";
import { formatCount, plural } from "../util/text.js";

/** What a line shows by its time alone. */
export const SIGNS = {
  activity: "activity",
  line: "dated line",
  headCount: "the daemon counted live sessions",
  beforeBoot: "the last line before the reboot",
  beforeDeath: "the last line before the daemon died",
  host: "the host",
  uncleanBoot: "it rebooted uncleanly, with services still running",
  allEnded: "every session had ended",
};

/** Who gave the order, and why, for what `quietgap kick` set off. */
export const ON_REQUEST = { by: "quietgap", says: "on request" };

const DEEDS: Partial<Record<EventKind, string>> = {
  start: "started",
  exit: "exited",
  kick: "was kicked",
  "no-start": "failed to start",
  "gave-up": "was given up on",
};

export const saySessionEvent = (kind: EventKind, session: string): string => `${session} ${DEEDS[kind]}`;

export const sayHardDeath = ({ daemon }: DaemonEvent): string => `the ${daemon} started, with no shutdown before it`;

/** The words come from the line's recognised fields, so that no private text is copied. */
export function citeDaemonEvent(event: DaemonEvent): Evidence {
  return { file: event.file, line: event.line, at: event.at, says: sayDaemonEvent(event) };
}

function sayDaemonEvent(event: DaemonEvent): string {
  switch (event.kind) {
    case "daemon-start":
      return `the ${event.daemon} started`;
    case "daemon-failed":
      return `the daemon ${event.reason}`;
    case "daemon-refused":
      return `another ${event.daemon} was already running`;
    case "daemon-stop": {
      const left = event.alive ? `, with ${plural(event.alive, "worker")} alive` : "";
      return `the ${event.daemon} shut down${event.reason ? ` (${event.reason})` : ""}${left}`;
    }
    case "no-successor":
      return "its successor failed to start";
    case "adopt": {
      const respawned = event.respawned === null ? "" : `, and respawned ${event.respawned}`;
      return `the new daemon found ${event.alive ?? "?"} alive, ${event.dead ?? "?"} dead${respawned}`;
    }
    case "login-lost":
      return "the login expired, and a person had to sign in";
    case "login-back":
      return "the login was restored";
    case "suspend":
      return "the host went to sleep";
    case "resume":
      return "the host woke";
    case "slept":
      return `the host woke from a sleep of ${formatDuration(event.ms)}`;
    case "host-stop":
      return event.says ?? "the host was shut down";
    case "remark":
      return event.says ?? "a remark";
    case "reboot":
      return "the host booted";
    case "clock-step":
      return `the wall clock stepped ${event.ms > 0 ? "forward" : "back"} by ${formatDuration(Math.abs(event.ms))}`;
  }
}

/** A clause that says why something happened, if the records do. */
export function sayCause(cause: Cause | null, detail: string | null): string | null {
  if (cause === null) return detail;
  return detail ? `${CAUSES[cause].says} (${detail})` : CAUSES[cause].says;
}

export const supervisorOf = ({ supervisor }: FormatTraits): string => supervisor ?? "the supervisor";

export const sayDeath = (format: FormatTraits): string =>
  `${supervisorOf(format)} was killed or died, with no shutdown`;

/** `1m 4s`, or for whole-second stamps that do not differ, `under a second`. */
export const sayLength = (ms: number): string => (ms === 0 ? "under a second" : formatDuration(ms));

export const times = (count: number): string => (count === 2 ? "twice" : `${formatCount(count)} times`);

/** Why an order was given, unless the name of who gave it says so already. */
export function phraseOf({ cause, by, phrase }: Pick<Ending, "cause" | "by" | "phrase">): string {
  return phrase ?? (cause === null || by?.toLowerCase().includes(cause) ? "" : CAUSES[cause].phrase);
}

/** Why a session went down, as a clause about `it`. */
export function sayEnding({ cause, kind, isKick, exitKind, by, phrase, detail, streak }: Ending, it = "it"): string {
  const aside = detail && detail !== exitKind ? ` (${detail})` : "";
  if (kind === "no-start") return `${it} failed to start${aside}`;
  if (kind === "gave-up") {
    const failures =
      streak &&
      streak.count > 1 &&
      `${plural(streak.count, streak.of, streak.of === "crash" ? "crashes" : undefined)} in ${sayLength(streak.ms)}`;
    return `${by} gave up${it === "it" ? "" : ` on ${it}`}${failures ? ` after ${failures}` : ""}`;
  }
  if (by && (cause || phrase))
    return `${by} ${cause && CAUSES[cause].kills ? "killed" : "stopped"} ${it} ${phraseOf({ cause, by, phrase })}`.trim();
  if (isKick) return `${by} stopped ${it}, and the log does not say why`;
  const because = sayCauseOfExit(cause);
  if (exitKind === "stopped" || cause === "shutdown")
    return `${it} was stopped${because || ", and the log does not say why"}`;
  if (exitKind !== "crashed") return `${it} ${exitKind === "ended" ? "ended" : "exited"}${because}${aside}`;
  const often = streak && streak.count > 1 ? ` ${times(streak.count)} in ${sayLength(streak.ms)}` : "";
  return `${it} crashed${often}${because}${aside}`;
}

/** To follow a verb, for an exit that nobody is known to have ordered. */
export const sayCauseOfExit = (cause: Cause | null): string =>
  cause && cause !== "crash" ? ` ${CAUSES[cause].phrase}` : "";

export const sayFailedStart = (why: string): string => `${why}; it then failed to start`;

const ACTIONS: Record<string, (who: string) => string> = {
  launch: (who) => `revive launched ${who}`,
  launched: (who) => `revive saw ${who} come up`,
  "launch-failed": (who) => `revive failed to launch ${who}`,
  refuse: () => "revive refused",
  clear: () => "revive no longer refused",
  pause: () => "the fleet was paused",
  resume: () => "the fleet was resumed",
  kick: (who) => `quietgap kicked ${who}`,
  "kick-failed": (who) => `quietgap failed to kick ${who}`,
};

const NEWS = { stopped: "word of the outage", recovered: "word of the recovery", test: "a test message" };

export function sayAction({ action, name, session, revival, reason, event = "test" }: Action): string {
  if (action === "notify") return `${NEWS[event]} was sent`;
  if (action === "notify-failed") return `${NEWS[event]} could not be sent: ${reason}`;
  const deed = ACTIONS[action]?.(name ?? session ?? "the coordinator") ?? action;
  return `${deed}${revival ? ` (${revival})` : ""}${reason ? `: ${reason}` : ""}`;
}
