// Which units are services, and which of them can take another's place.

import type { FormatTraits } from "../../../model/event.js";
import { type Draft, SCOPE_MARK } from "../../format.js";
import { Managers } from "./managers.js";
import { FINISHED } from "./rules.js";
import { LOGIN, RUNS_PROCESSES, TRANSIENT, unitIn } from "./units.js";

/** Their ids never return: a scope, a login, a process, a command, or one connection's instance of a service. */
const PASSING = /\.scope$|^Session \w+ of [uU]ser |^\d+$|^\.{0,2}\/|@\d+-/;

/** A unit that an older system never tied to its description starts unseen, so nothing shows for how long it was down. */
export function servicesIn(events: Draft): Pick<FormatTraits, "serviceOf" | "isReplaceable"> {
  const [started, finished] = [new Set<string | null>(), new Set<string | null>()];
  addSessions(events, started, finished);
  const [seen, oneshots] = [new Set([...started].map(unitIn)), new Set([...finished].map(unitIn))];
  const hasLooseStarts = [...seen].some((id) => !RUNS_PROCESSES.test(id) && !PASSING.test(id));
  const managers = [...started].some((session) => session?.includes(SCOPE_MARK)) ? new Managers(events) : undefined;
  return {
    serviceOf({ session, name, group }) {
      const isPassing = [PASSING, TRANSIENT, LOGIN].some((pattern) => pattern.test(session)) || name?.startsWith("/");
      // A oneshot has done its work, so it is not down when it is stopped.
      if (isPassing || oneshots.has(session) || (hasLooseStarts && name === null && !seen.has(session)))
        return undefined;
      return group ? `user${SCOPE_MARK}${session}` : session;
    },
    isReplaceable: managers && (({ group }, from, to) => to >= managers.ranUntil(group, from)),
  };
}

function addSessions(events: Draft, started: Set<string | null>, finished: Set<string | null>): void {
  for (let row = 0; row < events.length; row++) {
    const rule = events.rule(row);
    if (rule.kind === "start" || rule === FINISHED)
      (rule === FINISHED ? finished : started).add(events.field(row, "session"));
  }
}
