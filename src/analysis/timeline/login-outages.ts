import type { LogLife } from "./log-life.js";
import { FOREVER, type Incident, type Outage, outage } from "./outages.js";
import { cite } from "./stretch.js";

/** Reads the times in which no agent could work for want of a login. */
export function loginOutages(life: LogLife): { outages: Outage[]; incidents: Incident[] } {
  const outages: Outage[] = [];
  for (const event of life.log.fleetEvents) {
    const last = outages.at(-1);
    if (event.kind === "login-lost" && last?.to !== FOREVER) {
      const proof = cite(event, "the login expired, and a person had to sign in");
      outages.push({ ...outage("stalled", proof, undefined, life), lastSeen: life.lastActivity(-FOREVER, event.at) });
    } else if (event.kind === "login-back" && last?.to === FOREVER) {
      Object.assign(last, { to: event.at, back: cite(event, "the login was restored") });
    }
  }
  // With no line to end it, a new daemon that takes on sessions shows that somebody signed in.
  const open = outages.at(-1);
  const restart =
    open?.to === FOREVER
      ? life.log.fleetEvents.find(({ kind, at }) => kind === "daemon-start" && at > open.from)
      : undefined;
  const lostAgain = restart && life.log.fleetEvents.some(({ kind, at }) => kind === "login-lost" && at > restart.at);
  const back = restart && !lostAgain ? life.firstEvent(["start"], restart.at, FOREVER) : undefined;
  if (open && back) Object.assign(open, { to: back.at, back });
  const incidents = outages.map(({ from, to, proof }): Incident => ({ cause: "login", from, to, evidence: [proof] }));
  return { outages, incidents };
}
