import type { JournalRecords, TickFacts } from "../../model/records.js";
import type { Who } from "../../model/report.js";
import type { TextId } from "../../model/text-pool.js";
import { groupBy } from "../../util/collections.js";
import { Failure } from "../../util/failure.js";
import { isNamed } from "../../wording/phrases.js";
import type { Census } from "./census.js";

const SUGGESTIONS = 8;

/** The ids of the sessions that `--session` means. An exact id or name is preferred to a looser match. */
export function findSessions(wanted: string, known: readonly Who[]): Set<string> {
  const tests: ((who: Who) => boolean)[] = [
    ({ session }) => session === wanted,
    ({ name, group }) => name === wanted || `${group}/${name}` === wanted,
    ({ session, name }) => isNamed(wanted, session, name),
  ];
  const matches = tests.map((test) => known.filter(test)).find(({ length }) => length > 0);
  if (matches) return new Set(matches.map(({ session }) => session));

  const isLike = ({ session, name }: Who) => `${session} ${name}`.toLowerCase().includes(wanted.toLowerCase());
  const near = known.some(isLike) ? known.filter(isLike) : known;
  const names = near.slice(0, SUGGESTIONS).map(({ session, name }) => (name ? `${session} (${name})` : session));
  const hint = names.length > 0 ? `Some that they do name: ${names.join(", ")}` : "They name no session at all.";
  throw new Failure("unreadable", `the inputs name no session "${wanted}". ${hint}`);
}

/** The journal as if the fleet were only these sessions, from their first tick on. */
export function focusJournal(journal: JournalRecords, ids: Set<string>): JournalRecords {
  const focused = new Map<TickFacts, TickFacts>();
  const focus = (facts: TickFacts): TickFacts => {
    const isWanted = (_: string, place: number) => ids.has(facts.sessions?.[place] ?? "");
    const own = focused.get(facts) ?? {
      ...facts,
      sessions: facts.sessions?.filter(isWanted) ?? null,
      names: facts.names.filter(isWanted),
      started: facts.started.filter(isWanted),
      unchecked: facts.unchecked.filter((id) => ids.has(id)),
    };
    focused.set(facts, own);
    return own;
  };
  const ticks = journal.ticks.map((row) => ({ ...row, facts: focus(row.facts) }));
  const first = ticks.findIndex(({ facts }) => facts.sessions?.length);
  return { ...journal, ticks: first < 0 ? [] : ticks.slice(first) };
}

/** A user's manager is a new one after each boot or login, so namesakes that never ran together are one session. */
export function successions(sessions: readonly TextId[], census: Census): TextId[][] {
  return [...groupBy(sessions, (id) => census.id(id)).values()].flatMap((namesakes) => {
    const chains: TextId[][] = [];
    for (const id of namesakes) {
      const chain = chains.find(
        (earlier) => (census.lastRow[earlier.at(-1) as TextId] as number) < (census.firstRow[id] as number),
      );
      if (chain) chain.push(id);
      else chains.push([id]);
    }
    return chains;
  });
}
