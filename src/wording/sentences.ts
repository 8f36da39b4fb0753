import type { Input, Pairing, Place, Report, Timeline } from "../model/report.js";
import { STATES, type State } from "../model/state.js";
import { sumBy } from "../util/collections.js";
import { formatDuration } from "../util/duration.js";
import { formatCount, plural } from "../util/text.js";
import { capitalise, labelOf } from "./phrases.js";

export const placeOf = ({ file, line }: Place): string => `${file}:${line}`;

/** A log shows activity, which is less than a tick's proof of life. One session's own log shows its runs. */
export function stateName(state: State, { basis, isTerse }: Timeline, { session }: Pick<Report, "session">): string {
  if (session !== null && state === "quiet") return "down";
  return state === "live" && basis === "log" && !isTerse && session === null ? "active" : state;
}

/** The states that took any time, with their shares of the window. A share is never rounded to nothing or to all. */
export function sharesOf({ totals }: Timeline): { state: State; ms: number; share: string }[] {
  const whole = sumBy(STATES, (state) => totals[state]);
  return STATES.filter((state) => totals[state] > 0).map((state) => {
    const percent = (100 * totals[state]) / whole;
    const share =
      percent < 0.1 ? "<0.1%" : percent > 99.9 && percent < 100 ? ">99.9%" : `${Number(percent.toFixed(1))}%`;
    return { state, ms: totals[state], share };
  });
}

/** `all 120 were followed by an exit (exit status 143; median 0.9s, slowest 1.3s)` */
function describePairs(pairing: Pairing): string {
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
function describeKicks({ kicks, bySession, byGroup, groupNoun }: Pairing): string {
  const only = bySession.at(0);
  if (only?.session === "?" && bySession.length === 1)
    return `there ${kicks === 1 ? "was" : "were"} ${plural(kicks, "kick")}`;
  const victims = only && bySession.length === 1 ? labelOf(only) : plural(bySession.length, "session");
  return `${plural(kicks, "kick")} hit ${victims}${byGroup.length > 1 ? ` across ${plural(byGroup.length, groupNoun)}` : ""}`;
}

/** Said only when chance explains a fair part of the pairs, which then show little. */
const describeChance = ({ byChance, paired }: Pairing): string =>
  byChance >= Math.max(1, paired / 5) && paired > 0
    ? `; chance would explain about ${formatCount(Math.round(byChance))}`
    : "";

/** What there is to say of the kicks, where `canTellKicks`. */
export function kickSentences({ pairing }: Report): string[] {
  const { kicks, paired, withMessage, escalated, unconfirmed, routine } = pairing;
  if (kicks === 0) {
    if (!pairing.notKnown.includes("kicks")) return ["None in this window."];
    return [
      `Not known: ${pairing.notKnown.length > 1 ? "no rule matched any line" : "no line matched the kick rule"}.`,
    ];
  }
  const some = (count: number, one: string, many = one) => (count > 0 ? [plural(count, one, many)] : []);
  const shares = [
    ...some(withMessage, "came with a message to that worker"),
    ...some(escalated, "needed SIGKILL"),
    ...some(kicks - paired - unconfirmed, "found nothing to stop"),
    ...some(paired > 0 ? unconfirmed : 0, "is unconfirmed", "are unconfirmed"),
    ...some(routine, "was routine", "were routine"),
  ];
  return [
    `${capitalise(describeKicks(pairing))}.`,
    `${capitalise(describePairs(pairing))}${describeChance(pairing)}.`,
    ...(shares.length > 0 ? [`Of the kicks, ${shares.join("; ")}.`] : []),
  ];
}

export function longJobAdvice({ pairing }: Report): string | undefined {
  return pairing.agentsKilled > 0
    ? "A kick ends the worker's running jobs too. To keep them alive, see quietgap's docs/triage.md#long-jobs."
    : undefined;
}

/** `9 exits had no kick: 8 crashes, 1 deliberate stop.` */
export function exitSentence({ exits }: Pairing): string | undefined {
  const { crashed, stopped, ended, unclear } = exits;
  const total = crashed + stopped + ended + unclear;
  const kinds = [
    crashed > 0 && plural(crashed, "crash", "crashes"),
    stopped > 0 && plural(stopped, "deliberate stop"),
    ended > 0 && plural(ended, "ordinary end"),
    unclear > 0 && `${formatCount(unclear)} whose cause is not logged`,
  ];
  return total > 0 ? `${plural(total, "exit")} had no kick: ${kinds.filter(Boolean).join(", ")}.` : undefined;
}

export const describeLines = ({ lines, skipped }: Pick<Input, "lines" | "skipped">): string =>
  `${plural(lines, "line")}${skipped > 0 ? `, ${formatCount(skipped)} skipped` : ""}`;

const MAIN_RULES = ["kick", "exit", "start"];

/** `exit 122, start 136; no line matched: kick` */
export function describeRules({ rules }: Input): string {
  const entries = Object.entries(rules);
  const matched = entries.filter(([, count]) => count > 0).map(([name, count]) => `${name} ${formatCount(count)}`);
  const idle = entries.filter(([name, count]) => count === 0 && MAIN_RULES.includes(name)).map(([name]) => name);
  return [matched.join(", "), idle.length > 0 ? `no line matched: ${idle.join(", ")}` : ""].filter(Boolean).join("; ");
}

export const describeWindow = ({ window }: Report): string => formatDuration(window.to - window.from);
