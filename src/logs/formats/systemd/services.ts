// Which units are services, and which of them can take another's place.

import type { FormatTraits } from "../../../model/event.js";
import { firstPassing, groupBy } from "../../../util/collections.js";
import { type Draft, SCOPE_MARK } from "../../format.js";
import { FINISHED, MANAGER_EXIT } from "./rules.js";
import { groupOf, LOGIN, RUNS_PROCESSES, TOGETHER, TRANSIENT, unitIn } from "./units.js";

/** Their ids never return: a scope, a login, a process, a command, or one connection's instance of a service. */
const PASSING = /\.scope$|^Session \w+ of [uU]ser |^\d+$|^\.{0,2}\/|@\d+-/;

/** When a user's manager ended. With no group, any of them may have. */
interface ManagerEnd {
  group: string | null;
  at: number;
  /** The latest time of any line up to it. A host can boot with its clock behind. */
  reached: number;
}

/** A unit that an older system never tied to its description starts unseen, so nothing shows for how long it was down. */
export function servicesIn(events: Draft): Pick<FormatTraits, "serviceOf" | "isReplaceable"> {
  const { started, finished, ends } = surveyUnits(events);
  const [seen, oneshots] = [new Set([...started].map(unitIn)), new Set([...finished].map(unitIn))];
  const hasLooseStarts = [...seen].some((id) => !RUNS_PROCESSES.test(id) && !PASSING.test(id));
  // A journal without the system's units may have been filtered, and then lacks the managers' own lines too.
  const isFiltered = [...started].every((session) => session?.includes(SCOPE_MARK));
  const endsOf = groupBy(isFiltered ? lastEvents(events, ends) : ends, ({ group }) => group);
  return {
    serviceOf({ session, name, group }) {
      const isPassing = [PASSING, TRANSIENT, LOGIN].some((pattern) => pattern.test(session)) || name?.startsWith("/");
      // A oneshot has done its work, so it is not down when it is stopped.
      if (isPassing || oneshots.has(session) || (hasLooseStarts && name === null && !seen.has(session)))
        return undefined;
      return group ? `user${SCOPE_MARK}${session}` : session;
    },
    // While a manager runs, any other is another user's.
    isReplaceable: ({ group }, from, to) =>
      [endsOf.get(group) ?? [], endsOf.get(null) ?? []].some((own) => {
        const next = own[firstPassing(own, ({ reached }) => reached >= from - TOGETHER)];
        return next !== undefined && next.at <= to + TOGETHER;
      }),
  };
}

function surveyUnits(events: Draft) {
  const [started, finished] = [new Set<string | null>(), new Set<string | null>()];
  const ends: ManagerEnd[] = [];
  let reached = Number.NEGATIVE_INFINITY;
  for (let row = 0; row < events.length; row++) {
    const rule = events.rule(row);
    const at = events.time(row);
    reached = Math.max(reached, at);
    if (rule.kind === "start") started.add(events.field(row, "session"));
    else if (rule === FINISHED) finished.add(events.field(row, "session"));
    else if (rule === MANAGER_EXIT) ends.push({ group: groupOf(events.field(row, "pid")), at, reached });
    else if (rule.kind === "reboot" || rule.kind === "host-stop") ends.push({ group: null, at, reached });
    else if (rule.exit === "crashed" && LOGIN.test(events.field(row, "session") ?? ""))
      ends.push({ group: null, at, reached });
  }
  return { started, finished, ends };
}

/** Adds each manager's last event to the ends that are on record. */
function lastEvents(events: Draft, ends: ManagerEnd[]): ManagerEnd[] {
  const lasts = new Map<string | null, number>();
  for (let row = 0; row < events.length; row++) lasts.set(events.field(row, "group"), events.time(row));
  return [
    ...ends,
    ...[...lasts].flatMap(([group, at]) => (group ? { group, at, reached: Number.POSITIVE_INFINITY } : [])),
  ];
}
