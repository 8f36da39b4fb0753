import type { Gap, Input, Pairing, Who } from "../model/report.js";
import type { Cause } from "../model/state.js";
import { formatDuration } from "../util/duration.js";
import { formatCount, plural } from "../util/text.js";

const CAUSES: Record<Cause, string> = {
  reboot: "the host rebooted",
  sleep: "the host was asleep",
  clock: "the host was paused, or its clock was moved",
  recorder: "the host was awake, but the recorder did not run",
  shutdown: "the daemon had shut down",
  crash: "the daemon had died without a shutdown",
  login: "the login had expired",
};

const SHUTDOWNS = new Map([
  ["upgrade", "the daemon had stopped for an upgrade"],
  ["idle_exit", "the daemon had left, having nothing to serve (idle_exit)"],
  ["signal", "the daemon had been stopped by a signal"],
]);

export const describeCause = (cause: Cause): string => CAUSES[cause];

/** A clause that says why a gap happened, if the records do. */
export function explainGap({ cause, detail }: Pick<Gap, "cause" | "detail">): string | undefined {
  if (cause === null) return detail ?? undefined;
  const known = cause === "shutdown" ? SHUTDOWNS.get(detail ?? "") : undefined;
  return known ?? (detail ? `${CAUSES[cause]} (${detail})` : CAUSES[cause]);
}

/** Whether a user could mean this session: by its id or name, in any case, with or without `.service`. */
export function isNamed(wanted: string, session: string, name: string | null | undefined): boolean {
  const loose = (text: string | null | undefined) => text?.toLowerCase().replace(/\.service$/, "");
  return loose(session) === loose(wanted) || loose(name) === loose(wanted);
}

export const capitalise = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A session as people know it: `docs-site/video-2`, else its name, else its id. */
export function labelOf({ session, name, group }: Who): string {
  return name && group && !session.startsWith(group) ? `${group}/${name}` : (name ?? session);
}

/** `all 120 were followed by an exit (exit status 143; median 0.9s, slowest 1.3s)` */
export function describePairs({ kicks, paired, medianDelayMs, slowestDelayMs, usualStatus }: Pairing): string {
  if (medianDelayMs === null || slowestDelayMs === null) return `no exit confirms ${kicks === 1 ? "it" : "any"}`;
  const isUsual = usualStatus !== null && usualStatus.count > paired / 2;
  const status = isUsual ? `${usualStatus.count < paired ? "mostly " : ""}${usualStatus.status}; ` : "";
  const [median, slowest] = [medianDelayMs, slowestDelayMs].map(formatDuration);
  const delays = paired === 1 ? `after ${median}` : `median ${median}, slowest ${slowest}`;
  const all = kicks === 1 ? "it" : kicks === 2 ? "both" : `all ${formatCount(kicks)}`;
  const share = paired === kicks ? all : formatCount(paired);
  return `${share} ${paired === 1 ? "was" : "were"} followed by an exit (${status}${delays})`;
}

/** `120 kicks hit 21 sessions across 7 orchestrators` */
export function describeKicks({ kicks, bySession, byGroup }: Pairing, groupNoun: string): string {
  const [only] = bySession;
  if (only?.session === "?" && bySession.length === 1)
    return `there ${kicks === 1 ? "was" : "were"} ${plural(kicks, "kick")}`;
  const victims = only && bySession.length === 1 ? labelOf(only) : plural(bySession.length, "session");
  return `${plural(kicks, "kick")} hit ${victims}${byGroup.length > 1 ? ` across ${plural(byGroup.length, groupNoun)}` : ""}`;
}

/** What a kick's `group` is called, which depends on the daemon. */
export const groupNoun = (inputs: readonly { format: string }[]): string =>
  inputs.some(({ format }) => format === "argus" || format === "dated") ? "orchestrator" : "group";

/** In a log of no known format, a kick rule that never matched may simply be the wrong rule. */
export function isKickRuleUntried(inputs: readonly Input[]): boolean {
  const logs = inputs.filter(({ rules }) => "kick" in rules);
  return logs.length > 0 && logs.every(({ format, rules }) => format === "dated" && rules.kick === 0);
}

/** `a1b2c3d4 (docs-lead)`, or the id alone where the name adds nothing. */
export const idWithName = ({ id, name }: { id: string; name?: string }): string =>
  name && name !== id ? `${id} (${name})` : id;
