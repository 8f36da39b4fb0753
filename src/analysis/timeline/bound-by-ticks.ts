import type { TickRow } from "../../model/records.js";
import { firstPassing } from "../../util/collections.js";
import { MINUTE } from "../../util/duration.js";
import type { LogStory } from "./log-story.js";
import { FOREVER, type Incident, type Outage } from "./outages.js";

/** A turn that was under way, or a daemon on its way out, can show in a tick for this long after the log's line. */
const AFTERGLOW = 10 * MINUTE;

/** A log can lack the line that ends something, or be an old one. What ticks saw afterwards sets the limit. */
export function boundByTicks(story: LogStory, ticks: readonly TickRow[]): LogStory {
  const sightings = (test: (row: TickRow) => boolean) => new Sightings(ticks, test);
  const bridgeUp = sightings(({ facts }) => facts.bridge === "up");
  const sessions = sightings(({ facts }) => (facts.sessions?.length ?? 0) > 0);
  const work = sightings(({ facts, still }) => facts.tellsBusy && (facts.sessions?.length ?? 0) > 0 && !still);

  const loginEnd = ({ from, to }: Outage | Incident) => (to === FOREVER ? work.firstAfter(from, AFTERGLOW) : to);
  const endAt = (outage: Outage, to: number) => (to < outage.to ? { ...outage, to, back: undefined } : outage);
  const bound = (incident: Incident): Incident => {
    const { cause, from, to } = incident;
    if (cause === "login") return { ...incident, to: loginEnd(incident) };
    if (cause === "shutdown") return { ...incident, to: Math.min(to, bridgeUp.firstAfter(from, MINUTE) - 1) };
    return cause === "crash" ? { ...incident, from: Math.max(from, bridgeUp.lastBefore(to)) } : incident;
  };
  return {
    ...story,
    incidents: story.incidents.map(bound),
    logins: story.logins.map((login) => endAt(login, loginEnd(login))),
    shutdowns: story.shutdowns.map((shutdown) => endAt(shutdown, sessions.firstAfter(shutdown.from, 0))),
  };
}

/** The times at which ticks saw something. A steady row saw it all the way from the row before. */
class Sightings {
  private readonly spans: { from: number; to: number }[] = [];

  constructor(ticks: readonly TickRow[], test: (row: TickRow) => boolean) {
    for (const [index, row] of ticks.entries()) {
      const before = ticks[index - 1];
      if (test(row)) this.spans.push({ from: before && row.steady ? before.at : row.at, to: row.at });
    }
  }

  /** When it was next seen, leaving out a sighting that is over within `grace`. */
  firstAfter(at: number, grace: number): number {
    const span = this.spans[firstPassing(this.spans, ({ to }) => to > at + grace)];
    return span ? Math.max(at, span.from) : FOREVER;
  }

  lastBefore(at: number): number {
    const span = this.spans[firstPassing(this.spans, ({ from }) => from >= at) - 1];
    return span ? Math.min(at, span.to) : -FOREVER;
  }
}
