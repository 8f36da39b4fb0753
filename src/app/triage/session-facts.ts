import { existsSync } from "node:fs";
import type { Config } from "../../model/config.js";
import type { Facts } from "../../model/facts.js";
import type { Session } from "../../model/observation.js";
import { NOT_CONFIGURED, type Tick, UNKNOWN } from "../../model/tick.js";
import { plural } from "../../util/text.js";
import { sessionControls } from "./controls.js";
import type { Sightings } from "./past.js";

const NO_SIGN_OF_WORK = "Whether it has stalled: its source gives no progress for it, so a hang looks like work.";

/** What any source tells of a worker. The journal supplies the instants that the source does not. */
export function sessionFacts(config: Config, session: Session, tick: Tick, seen: Sightings): Facts {
  const { idleSince, lastAlive, firstGone } = seen;
  const { id, name, cwd, busy, progress, launchedAt, statusSince } = session;
  const fromJournal = idleSince === undefined ? undefined : { at: idleSince, source: "the journal" };
  return {
    id,
    name,
    life: session,
    launchedAt,
    lastAlive,
    firstGone,
    busy,
    lastProgress: statusSince === undefined ? fromJournal : { at: statusSince, source: "its own status" },
    waits: [],
    openWork: describeOpenWork(tick),
    notKnown: [
      ...(session.state === "alive" && busy === undefined && progress === undefined ? [NO_SIGN_OF_WORK] : []),
      // Sessions can share a folder freely, so a folder settles no verdict.
      ...(cwd && !existsSync(cwd) ? [`Whether it can be restarted: its folder, ${cwd}, is gone.`] : []),
    ],
    controls: sessionControls(config, id),
  };
}

export function describeOpenWork({ open, why }: Tick): string | undefined {
  if (open === 0 || why?.open === NOT_CONFIGURED) return undefined;
  if (open === UNKNOWN) return `Work may be open: the count failed (${why?.open}).`;
  return `The fleet has ${plural(open, "item")} open.`;
}
