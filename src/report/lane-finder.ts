import type { Lane, Who } from "../model/report.js";
import { groupBy } from "../util/collections.js";

/** Finds the lane of an event's session. Where an id recurs, as it can between hosts, the group decides. */
export function laneFinder(lanes: readonly Lane[]): (who: Who) => Lane | undefined {
  const bySession = groupBy(lanes, ({ session }) => session);
  return ({ session, group }) => {
    const namesakes = bySession.get(session);
    return namesakes?.length === 1 ? namesakes[0] : namesakes?.find((lane) => lane.group === group);
  };
}
