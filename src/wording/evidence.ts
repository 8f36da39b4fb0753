import type { Action } from "../model/action.js";
import { CAUSES, type Cause } from "../model/causes.js";
import type { DaemonEvent, EventKind } from "../model/event.js";
import type { Evidence } from "../model/report.js";
import { formatDuration } from "../util/duration.js";
import { plural } from "../util/text.js";

/** What a line shows by its time alone. */
export const SIGNS = {
  activity: "activity",
  line: "dated line",
  headCount: "the daemon counted live sessions",
  beforeBoot: "the last line before the reboot",
  beforeDeath: "the last line before the daemon died",
};

const DEEDS: Partial<Record<EventKind, string>> = { start: "started", exit: "exited", kick: "was kicked" };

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

export function sayAction({ action, name, session, revival, reason }: Action): string {
  const deed = ACTIONS[action]?.(name ?? session ?? "the coordinator") ?? action;
  return `${deed}${revival ? ` (${revival})` : ""}${reason ? `: ${reason}` : ""}`;
}
