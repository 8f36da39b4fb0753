import { countOpenItems, observeFleet } from "../fleet/measure.js";
import type { Config } from "../model/config.js";
import type { Observation, Session } from "../model/observation.js";
import { type Tick, UNKNOWN } from "../model/tick.js";
import { type Host, identifyHost, rememberHost } from "../store/host.js";
import { isPaused } from "../store/pause.js";
import { appendLine } from "../system/append.js";
import { readHostClocks } from "../system/clocks.js";
import { SECOND } from "../util/duration.js";
import { type Measured, valueOrUnknown } from "../util/measured.js";

export interface Measurement {
  tick: Tick;
  observation: Observation;
  host: Host;
}

/** What a tick would record now. It writes nothing. */
export async function measure(config: Config): Promise<Measurement> {
  // The instant and the host's clocks are read together, before any probe can delay one of them.
  const at = new Date().toISOString();
  const [clocks, observation, open] = await Promise.all([
    readHostClocks({ timeoutMs: config.timeoutMs }),
    observeFleet(config),
    countOpenItems(config),
  ]);
  const host = identifyHost(config);
  const tick: Tick = {
    v: 1,
    at,
    ...fleetFields(observation, open),
    ...(isPaused(config) && { paused: true }),
    host: host.name,
    fleet: config.fleet,
    every: config.everyMs / SECOND,
    ...clocks,
  };
  return { tick, observation, host };
}

/** Measures, and appends the tick to the journal. */
export async function recordTick(config: Config): Promise<Tick> {
  const { tick, host } = await measure(config);
  appendLine(config.journal, JSON.stringify(tick));
  rememberHost(config, host);
  return tick;
}

function fleetFields({ bridge, roster, progressOnly }: Observation, open: Measured<number>) {
  const listed = roster.known ? roster.value : [];
  // One that can never be checked from here would leave every death and every stall here in doubt.
  const here = listed.filter(({ isElsewhere }) => !isElsewhere);
  const live = here.filter(({ state }) => state === "alive");
  const unchecked = here.flatMap((session) => (session.state === "unchecked" ? session : []));
  // "None" is claimed only when every session was checked.
  const [doubt] = live.length === 0 ? unchecked : [];
  const whyUnknown = roster.known ? doubt && `${unchecked.length} could not be checked: ${doubt.why}` : roster.why;
  const elsewhere = listed.length - here.length;
  const whySessions = whyUnknown ?? (elsewhere > 0 ? `not counting ${elsewhere} on another host` : undefined);
  const why = {
    ...(bridge.why !== undefined && { bridge: bridge.why }),
    ...(whySessions !== undefined && { sessions: whySessions }),
    ...(!open.known && { open: open.why }),
  };
  const described = live.map(about).filter(([, facts]) => Object.values(facts).some((fact) => fact !== undefined));
  // With no `busy` at all, a reader judges by progress alone. That too takes an answer from everybody.
  const isToldByProgress =
    progressOnly && live.length > 0 && unchecked.length === 0 && live.every(({ progress }) => progress !== undefined);
  return {
    bridge: bridge.state,
    sessions: whyUnknown === undefined ? live.map(({ id }) => id) : UNKNOWN,
    open: valueOrUnknown(open),
    ...(!isToldByProgress && { busy: whyUnknown === undefined ? busySessions(live, unchecked.length) : UNKNOWN }),
    ...(described.length > 0 && { about: Object.fromEntries(described) }),
    ...(unchecked.length > 0 && { unchecked: unchecked.map(({ id }) => id) }),
    ...(Object.keys(why).length > 0 && { why }),
  } satisfies Partial<Tick>;
}

const about = ({ id, name, status, started, progress }: Session) => [id, { name, status, started, progress }] as const;

// An empty list claims that nobody works, which takes an answer from everybody.
function busySessions(live: Session[], uncheckedCount: number): string[] | typeof UNKNOWN {
  const working = live.filter(({ busy }) => busy).map(({ id }) => id);
  const allAnswered = uncheckedCount === 0 && live.every(({ busy }) => busy !== undefined);
  return working.length > 0 || allAnswered ? working : UNKNOWN;
}
