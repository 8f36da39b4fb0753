import { membersAmong } from "../../analysis/agents/members.js";
import type { AgentStop } from "../../analysis/agents/sessions.js";
import { isUnderWay } from "../../analysis/agents/timeline.js";
import type { Cause } from "../../model/causes.js";
import type { Config } from "../../model/config.js";
import type { Facts } from "../../model/facts.js";
import type { Session } from "../../model/observation.js";
import { maxBy } from "../../util/collections.js";
import { formatInstant } from "../../util/time.js";
import { sayCause } from "../../wording/evidence.js";
import { placeOf } from "../../wording/sentences.js";
import { transcriptsOfFleet } from "../transcripts.js";

/** The halts that only a person can end. A restart would mend none of them. */
const ADVICE: Partial<Record<Cause, string>> = {
  login: "Sign in again, then tell it to go on.",
  billing: "Add credit to the account, then tell it to go on.",
  "usage-limit": "Tell it to go on once the limit has reset.",
  "context-full": "Compact or clear its context, then tell it to go on.",
  "api-error": "Tell it to try again.",
  question: "Answer it.",
};

/** Adds to a live worker's facts what the end of its transcript shows. */
export async function transcriptFacts(config: Config, workers: readonly Session[]): Promise<(facts: Facts) => Facts> {
  const members = workers
    .filter(({ state }) => state === "alive")
    .map(({ id, pid, started }) => ({ who: { session: id, name: null, group: null }, pid, started }));
  const { agents } = await transcriptsOfFleet(config, (live) => membersAmong(members, live));
  const now = Date.now();
  return (facts) => {
    const own = agents.filter(({ who }) => who.session === facts.id);
    // After a `/clear`, the transcript that its process is writing is the one that counts.
    const current = own.some(({ isAlive }) => isAlive) ? own.filter(({ isAlive }) => isAlive) : own;
    const last = maxBy(
      current.flatMap(({ stops }) => stops),
      ({ at }) => at,
    );
    const isOfThisProcess = last?.to === null && last.at >= (facts.launchedAt ?? 0);
    if (!isOfThisProcess || facts.life.state !== "alive") return facts;
    const isLater = last.at > (facts.lastProgress?.at ?? 0);
    const dated = { ...facts, ...(isLater && { lastProgress: { at: last.at, source: "its transcript" } }) };
    const isFresh = isUnderWay(last, { now, minSilenceMs: config.minSilenceMs });
    return isFresh && last.cause !== "question" ? dated : withHalt(dated, last, now);
  };
}

function withHalt(facts: Facts, halt: AgentStop, now: number): Facts {
  const { cause, detail = null, resetAt, at } = halt;
  const when = `${formatInstant(at)}, ${placeOf(halt)}`;
  if (cause === "tool-pending") {
    const doubt = `Why a tool call has been pending since ${when}: a permission prompt and a hung tool look alike.`;
    return { ...facts, notKnown: [...facts.notKnown, doubt] };
  }
  let advice = ADVICE[cause];
  // A new turn can be under way with no reply yet.
  if (!advice || (facts.busy && (facts.lastProgress?.at ?? 0) > at)) return facts;
  if (resetAt !== undefined)
    advice =
      resetAt > now
        ? `Tell it to go on after ${formatInstant(resetAt)}, when the limit resets.`
        : "The limit has reset: tell it to go on.";
  const evidence = `Its transcript ends where ${sayCause(cause, detail)}: ${when}.`;
  return { ...facts, waits: [...facts.waits, { evidence, step: { advice, command: facts.controls.answer } }] };
}
