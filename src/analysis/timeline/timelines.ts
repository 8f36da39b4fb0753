import { CAUSES } from "../../model/causes.js";
import type { JournalRecords, TickRow } from "../../model/records.js";
import type { Gap, Timeline, TimeWindow } from "../../model/report.js";
import { STATES } from "../../model/state.js";
import { maxBy } from "../../util/collections.js";
import { type AnalysisOptions, type Extent, endOf } from "../scope.js";
import { LIVE_SESSIONS, OPEN_ITEMS, seriesOf } from "../ticks/series.js";
import { TickSteps } from "../ticks/steps.js";
import { tickStretches } from "../ticks/stretches.js";
import { boundByTicks, narrowWithLog } from "./between-ticks.js";
import { logStretches } from "./from-log.js";
import { findGaps, segmentsOf } from "./gaps.js";
import { Incidents, type LogAccount } from "./incidents.js";
import { outlasting } from "./joins.js";
import type { LogSearch } from "./log-search.js";
import { outside, type Stretch } from "./stretch.js";

/** A timeline over the whole record, before it is cut to the window. */
export interface TimelineDraft extends Pick<Timeline, "label" | "host" | "fleet" | "lastRecord"> {
  basis?: Timeline["basis"];
  isTerse?: boolean;
  /** The logs that it draws on. */
  accounts: LogAccount[];
  stretches: Stretch[];
  incidents: Incidents;
  ticks?: { rows: readonly TickRow[]; steps: TickSteps };
}

/** A journal, and the logs that belong to it. */
export interface Joined {
  journal: JournalRecords;
  accounts: LogAccount[];
}

const spanOfJournal = ({ ticks }: JournalRecords) => ({ from: ticks[0]?.at ?? 0, to: ticks.at(-1)?.at ?? 0 });
const spanOfLog = ({ search }: LogAccount) => ({ from: search.firstLine?.at ?? 0, to: search.lastLine?.at ?? 0 });

/** A timeline for each journal, and one for each log that belongs to none. */
export function draftTimelines(joined: Joined[], lone: LogAccount[], extent: Extent, options: AnalysisOptions) {
  const journalSpans = joined.map(({ journal }) => spanOfJournal(journal));
  const [journalsGoOn, othersGoOn] = [outlasting(journalSpans), outlasting([...journalSpans, ...lone.map(spanOfLog)])];
  // Files are copied one after another, so only a record that ends well before those beside it has stopped.
  const dueUntil = (end: number, others: number) => {
    if (options.until !== undefined) return endOf(extent);
    return others - end >= options.minSilenceMs ? others : end;
  };
  return [
    ...joined.map((own) => {
      const { to } = spanOfJournal(own.journal);
      return draftOfJournal(own, dueUntil(to, journalsGoOn(to)), extent, options);
    }),
    ...lone.map((account) => {
      const { to } = spanOfLog(account);
      const { format, horizon } = account.search.log;
      return draftOfLog(
        account,
        Math.min(horizon, dueUntil(to, format.chatters ? othersGoOn(to) : to)),
        extent,
        options,
      );
    }),
  ];
}

/** `dueUntil`: ticks are expected up to then, and their absence is a gap. */
export function draftOfJournal(
  { journal, accounts }: Joined,
  dueUntil: number,
  extent: Extent,
  options: AnalysisOptions,
): TimelineDraft {
  const { label, host, fleet, ticks } = journal;
  const { minSilenceMs, session } = options;
  const [first, last] = [ticks[0], ticks.at(-1)];
  const steps = TickSteps.of(ticks);
  // A tick's state holds until the next is overdue, so the logs can speak for that time as for any between ticks.
  const loggedUntil = accounts.reduce((latest, account) => Math.max(latest, spanOfLog(account).to), dueUntil);
  const end = [endOf(extent), loggedUntil].find((at) => last && !steps.isOverdue(last, at)) ?? dueUntil;
  const bounded = accounts.map((account) => ({ ...account, incidents: boundByTicks(account.incidents, ticks) }));
  const incidents = new Incidents(bounded.flatMap((account) => account.incidents));
  const watched = bounded.reduce(
    (stretches, { search, incidents: own }) =>
      narrowWithLog(stretches, own, search, session === undefined && search.log.format.runsAgents === true),
    tickStretches(ticks, steps, end, minSilenceMs),
  );

  // Before the first tick and after the last, the log that tells most has the floor.
  const narrator = session === undefined && maxBy(bounded, ({ search }) => Number(search.log.format.runsAgents ?? 0));
  const told = (from: number, to: number) => {
    const until = narrator ? Math.min(to, spanOfLog(narrator).to) : from;
    if (!narrator || until <= from) return outside(from, to);
    const whole = logStretches(narrator, { from: extent.record.from, to: from < end ? to : until }, minSilenceMs);
    return [...between(whole, from, to, narrator.search), ...outside(whole.at(-1)?.to ?? from, to)];
  };
  const stretches = [...told(extent.record.from, first?.at ?? end), ...watched, ...told(end, endOf(extent))];
  return {
    label,
    host,
    fleet,
    lastRecord: last?.at ?? null,
    accounts,
    incidents,
    ticks: { rows: ticks, steps },
    stretches,
  };
}

/** The part of a log's timeline in one time. What was live before that time counts again from its next activity. */
function between(stretches: Stretch[], from: number, to: number, search: LogSearch): Stretch[] {
  const isReturn = ({ state, first }: Stretch) => state === "live" && first !== undefined && from < to;
  return stretches
    .filter(
      (stretch) =>
        stretch.to >= from && (stretch.from < to || (stretch.from === to && (stretch.incident || isReturn(stretch)))),
    )
    .flatMap((whole) => {
      const last = whole.last && whole.last.at > to ? whole.first : whole.last;
      const stretch = { ...whole, from: Math.max(whole.from, from), to: Math.min(whole.to, to), last };
      if (whole.from >= from) return stretch;
      if (whole.to === from) return [];
      if (whole.state !== "live") return { ...stretch, first: whole.first && { ...whole.first, at: from } };
      const first = search.firstActivity(from, stretch.to);
      return first ? [...outside(from, first.at), { ...stretch, from: first.at, first }] : outside(from, stretch.to);
    });
}

function draftOfLog(account: LogAccount, to: number, extent: Extent, options: AnalysisOptions): TimelineDraft {
  const { label, hosts, format } = account.search.log;
  const stretches = logStretches(account, { from: extent.record.from, to }, options.minSilenceMs);
  return {
    label,
    host: hosts.at(-1) ?? null,
    fleet: null,
    lastRecord: spanOfLog(account).to,
    isTerse: !format.chatters,
    accounts: [account],
    incidents: new Incidents(account.incidents),
    stretches: [...stretches, ...outside(to, endOf(extent))],
  };
}

/** Cuts a draft to the window, and finds its gaps. */
export function finishTimeline(
  draft: TimelineDraft,
  index: number,
  window: TimeWindow,
): { timeline: Timeline; gaps: Gap[] } {
  const { label, host, fleet, incidents, ticks } = draft;
  const stretches = draft.stretches.map((stretch) => withHostCause(stretch, incidents));
  const segments = segmentsOf(stretches, window);
  const totals = Object.fromEntries(STATES.map((state) => [state, 0])) as Timeline["totals"];
  for (const { state, from, to } of segments) totals[state] += to - from;
  const last = ticks?.rows.at(-1);
  return {
    timeline: {
      label,
      host,
      fleet,
      basis: draft.basis ?? (ticks ? "ticks" : "log"),
      isTerse: draft.isTerse ?? false,
      lastRecord: draft.lastRecord,
      everyMs: ticks && last ? ticks.steps.cadenceAt(last) : null,
      totals,
      segments,
      sessions: ticks ? seriesOf(ticks.rows, ticks.steps, window, LIVE_SESSIONS) : [],
      open: ticks ? seriesOf(ticks.rows, ticks.steps, window, OPEN_ITEMS) : [],
    },
    gaps: findGaps(stretches, { host, fleet, timeline: index, window, incidents }),
  };
}

/** A time with no record is put down to what kept the host from writing one, if a log shows such a thing. */
function withHostCause(stretch: Stretch, incidents: Incidents): Stretch {
  const { state, cause, outside, from, to } = stretch;
  if ((state !== "unobserved" && state !== "silent") || cause || outside) return stretch;
  const found = incidents.filling(from, to, (own) =>
    Boolean(own.cause && CAUSES[own.cause].explains?.includes("unobserved")),
  );
  return found?.cause ? { ...stretch, cause: found.cause, evidence: found.evidence } : stretch;
}
