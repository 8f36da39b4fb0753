import { isFailure } from "../../domain/kinds.js";
import { CAUSES } from "../../model/causes.js";
import type { Mark } from "../../model/event.js";
import type { Who } from "../../model/report.js";
import type { BackgroundJob, Halt, LiveSession, Transcript } from "../../model/transcript.js";
import { firstPassing, groupBy, maxBy } from "../../util/collections.js";
import { type Members, SHORT_ID } from "./members.js";

/** A stint of one agent or subagent, and when that one next worked. */
export interface Spell {
  start: Mark;
  halt: Halt & Mark;
  isFruitless?: boolean;
  resumedAt?: number;
}

/** A time in which nobody of some group worked. `until` is absent if nobody has since. */
export interface Lull<Own extends Spell = Spell> {
  /** The first and the last of the spells that ran into one another before it. */
  opening: Own;
  closing: Own;
  until?: Own;
}

/** A session's time down. */
export interface AgentStop extends Halt, Mark {
  agent: Agent;
  to: number | null;
}

/** One session, with its subagents. */
export interface Agent {
  who: Who;
  /** A journal or a log knows it, and `who` is their name for it. */
  isMember: boolean;
  isAlive: boolean;
  spells: Spell[];
  stops: AgentStop[];
  jobs: (BackgroundJob & { file: string })[];
}

export const gravity = ({ cause }: Pick<Halt, "cause">): number => CAUSES[cause].precedence;

const endsInFailure = ({ halt }: Spell) => isFailure(halt.cause);

/** While a failure holds everyone up, a new session that fails at once is no return to work. */
export function withoutVainAttempts<Own extends Spell>(spells: readonly Own[], minSilenceMs: number): Own[] {
  let reached = 0;
  let failure: Spell | undefined;
  return spells
    .toSorted((a, b) => a.start.at - b.start.at)
    .filter((spell) => {
      const { start, halt, isFruitless } = spell;
      const isHeldUp =
        failure && reached - failure.halt.at < minSilenceMs && (failure.resumedAt ?? start.at) >= start.at;
      if (isHeldUp && isFruitless && endsInFailure(spell) && start.at >= reached) return false;
      reached = Math.max(reached, halt.at);
      if (endsInFailure(spell) && halt.at >= (failure?.halt.at ?? 0)) failure = spell;
      return true;
    });
}

/** Splits time into work and lulls. A pause shorter than `minSilenceMs` is work, unless nothing follows it. */
export function lullsIn<Own extends Spell>(spells: readonly Own[], minSilenceMs: number): Lull<Own>[] {
  const lulls: Lull<Own>[] = [];
  for (const spell of spells.toSorted((a, b) => a.start.at - b.start.at)) {
    const last = lulls.at(-1);
    if (last && spell.start.at - last.closing.halt.at < minSilenceMs) {
      if (spell.halt.at >= last.closing.halt.at) last.closing = spell;
      continue;
    }
    if (last) last.until = spell;
    lulls.push({ opening: spell, closing: spell });
  }
  return lulls;
}

interface Options {
  minSilenceMs: number;
  live?: readonly LiveSession[];
}

/** Gathers files into sessions. */
export function agentsOf(transcripts: readonly Transcript[], members: Members, options: Options): Agent[] {
  const parents = new Map(transcripts.map(({ session, parent }) => [session, parent]));
  const rootOf = ({ session, parent }: Transcript) => {
    let root = parent ?? session;
    for (let depth = 0; depth < parents.size && parents.get(root); depth++) root = parents.get(root) ?? root;
    return root;
  };
  const spellsOf = spellsOnce(transcripts);
  const alive = new Set(options.live?.map(({ session }) => session));
  const seenJobs = new Set<string>();
  const isNew = ({ id, start, end }: BackgroundJob) => {
    const key = `${id} ${start?.at} ${end?.at}`;
    return !seenJobs.has(key) && seenJobs.add(key);
  };

  return [...groupBy(transcripts, rootOf)].flatMap(([session, files]) => {
    const all = files.flatMap((file) => spellsOf.get(file) ?? []);
    if (all.length === 0) return [];
    const own = files.filter(({ parent }) => parent === undefined);
    const member = members(session);
    // The first half of a time-ordered id is the same for sessions that were started together.
    const short = session[14] === "7" ? session.slice(-SHORT_ID) : session.slice(0, SHORT_ID);
    const ownName = { name: short, group: (own[0] ?? files[0])?.project ?? null };
    const agent: Agent = {
      who: member?.name ? member : { session: member?.session ?? session, ...ownName },
      isMember: member !== undefined,
      isAlive: alive.has(session),
      spells: all,
      stops: [],
      jobs: files.flatMap(({ file, jobs }) => jobs.filter(isNew).map((job) => ({ ...job, file }))),
    };
    const leading = own.flatMap((file) => spellsOf.get(file) ?? []);
    agent.stops = stopsOf(agent, new Set(leading.length > 0 ? leading : all), options.minSilenceMs);
    return agent;
  });
}

/** A fork repeats its parent's lines. They count for the file that ended first, and the fork goes on from them. */
function spellsOnce(transcripts: readonly Transcript[]): Map<Transcript, Spell[]> {
  const endOf = ({ stints }: Transcript) => stints.at(-1)?.halt.at ?? 0;
  const byStart = new Map<string, Spell>();
  const spellsOf = new Map<Transcript, Spell[]>();
  for (const transcript of transcripts.toSorted((a, b) => endOf(a) - endOf(b))) {
    const { file, stints, session } = transcript;
    const spells = stints.flatMap(({ start, halt, isFruitless }, index): Spell[] => {
      const spell = {
        start: { at: start.at, line: start.line, file },
        halt: { file, ...halt },
        isFruitless,
        resumedAt: stints[index + 1]?.start.at,
      };
      const key = `${start.at} ${start.id ?? session}`;
      const original = byStart.get(key);
      if (!original || halt.at > original.halt.at) byStart.set(key, spell);
      if (!original) return [spell];
      if (original.halt.at === halt.at) {
        original.resumedAt ??= spell.resumedAt;
        return [];
      }
      // They part somewhere in this stint. If the other ends there, this one took up its work.
      if (halt.at > original.halt.at) original.resumedAt ??= original.halt.at;
      return [{ ...spell, start: { ...spell.start, at: Math.min(original.halt.at, halt.at) } }];
    });
    spellsOf.set(transcript, spells);
  }
  return spellsOf;
}

function stopAt(at: number, halt: Spell["halt"], agent: Agent, to: number | null): AgentStop {
  const { file, line, cause, detail, resetAt, retrying } = halt;
  return { at, to, agent, file, line, cause, detail, resetAt, retrying };
}

/** A failure stops a session at once. Otherwise it is at work for as long as any of its subagents is. */
function stopsOf(agent: Agent, own: Set<Spell>, minSilenceMs: number): AgentStop[] {
  const leading = [...own].sort((a, b) => a.start.at - b.start.at);
  // A session can go on in another file.
  const resumptionOf = ({ halt, resumedAt }: Spell) =>
    resumedAt ?? leading[firstPassing(leading, ({ start }) => start.at > halt.at)]?.start.at ?? null;
  const failures = leading
    .filter(endsInFailure)
    .map((spell) => stopAt(spell.halt.at, spell.halt, agent, resumptionOf(spell)));
  const helpers = agent.spells.filter((spell) => !own.has(spell));

  const rests = lullsIn(agent.spells, minSilenceMs).flatMap(({ closing, until }) => {
    const { at } = closing.halt;
    const lead = leading[firstPassing(leading, ({ start }) => start.at > at) - 1];
    if (lead && endsInFailure(lead)) return [];
    // A subagent that never went on may simply have been dropped, unless it was the last to work.
    const held = helpers.filter((spell) => spell === closing || (spell.halt.at <= at && (spell.resumedAt ?? 0) > at));
    const { halt, resumedAt } = maxBy([...(lead ? [lead] : []), ...held], (spell) => gravity(spell.halt)) ?? closing;
    const inFork = resumedAt !== undefined && resumedAt >= at ? resumedAt : null;
    return stopAt(at, halt, agent, until?.start.at ?? inFork);
  });
  return [...failures, ...rests].sort((a, b) => a.at - b.at);
}
