import type { Pairing, Who } from "../model/report.js";
import { formatDuration } from "../util/duration.js";
import { formatCount, plural } from "../util/text.js";

/** Whether a user could mean this session: by its id or name, in any case, with or without a suffix such as a unit's. */
export function isNamed(wanted: string, session: string, name: string | null | undefined): boolean {
  const bare = (text: string) => text.replace(/\.[a-z]+$/, "");
  const asked = wanted.toLowerCase();
  return [session, name ?? session]
    .map((text) => text.toLowerCase())
    .some((own) => own === asked || bare(own) === asked || own === bare(asked));
}

/** The sessions that a user means. An exact id is preferred to an exact name, and that to a looser match. */
export function bestMatches<Named extends { session: string; name?: string | null; group?: string | null }>(
  wanted: string,
  known: readonly Named[],
): Named[] {
  const tests: ((who: Named) => boolean)[] = [
    ({ session }) => session === wanted,
    ({ name, group }) => name === wanted || `${group}/${name}` === wanted,
    ({ session, name }) => isNamed(wanted, session, name),
  ];
  return tests.map((test) => known.filter(test)).find(({ length }) => length > 0) ?? [];
}

export const capitalise = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A session as people know it: `docs-site/video-2`, else its name, else its id. */
export function labelOf({ session, name, group }: Who): string {
  return `${group && !session.startsWith(group) ? `${group}/` : ""}${name ?? session}`;
}

/** `all 120 were followed by an exit (exit status 143; median 0.9s, slowest 1.3s)` */
export function describePairs(pairing: Pairing): string {
  const { kicks, paired, usualStatus } = pairing;
  if (paired === 0) return `no exit confirms ${kicks === 1 ? "it" : "any"}`;
  const isUsual = usualStatus !== null && usualStatus.count > paired / 2;
  const status = isUsual ? `${usualStatus.count < paired ? "mostly " : ""}${usualStatus.status}; ` : "";
  const all = kicks === 1 ? "it" : kicks === 2 ? "both" : `all ${formatCount(kicks)}`;
  const share = paired === kicks ? all : formatCount(paired);
  return `${share} ${paired === 1 ? "was" : "were"} followed by an exit (${status}${describeDelays(pairing)})`;
}

/** No delay is given finer than the stamps are. */
function describeDelays({ paired, medianDelayMs, slowestDelayMs, resolutionMs }: Pairing): string {
  const [median, slowest] = [Math.ceil((medianDelayMs ?? 0) / resolutionMs) * resolutionMs, slowestDelayMs ?? 0];
  if (slowest === 0) return "within a second";
  if (paired === 1) return `after ${formatDuration(slowest)}`;
  return `${median === 0 ? "most within a second" : `median ${formatDuration(median)}`}, slowest ${formatDuration(slowest)}`;
}

/** `120 kicks hit 21 sessions across 7 orchestrators` */
export function describeKicks({ kicks, bySession, byGroup, groupNoun }: Pairing): string {
  const only = bySession.at(0);
  if (only?.session === "?" && bySession.length === 1)
    return `there ${kicks === 1 ? "was" : "were"} ${plural(kicks, "kick")}`;
  const victims = only && bySession.length === 1 ? labelOf(only) : plural(bySession.length, "session");
  return `${plural(kicks, "kick")} hit ${victims}${byGroup.length > 1 ? ` across ${plural(byGroup.length, groupNoun)}` : ""}`;
}

/** `a1b2c3d4 (docs-lead)`, or the id alone where the name adds nothing. */
export const idWithName = ({ id, name }: { id: string; name?: string }): string =>
  name && name !== id ? `${id} (${name})` : id;
