import type { LogRecords } from "../model/records.js";
import type { Timeline } from "../model/report.js";
import { formatDuration } from "../util/duration.js";
import { plural } from "../util/text.js";
import type { ClockFace } from "../util/time.js";
import { describeCause } from "../wording/phrases.js";
import type { Findings } from "./gap-story.js";

const BLIND_SPOTS_TOLD = 3;

/** What the inputs cannot tell, in sentences. */
export function listUnknowns(report: Findings, logs: readonly LogRecords[], face: ClockFace): string[] {
  const { timelines, pairing } = report;
  const unknowns = [...blindSpots(report, face), ...timelines.flatMap((timeline) => unknownCounts(timeline, report))];
  if (timelines.some(({ basis }) => basis === "log") && !report.session) {
    unknowns.push(
      "Whether sessions were alive, and whether work was waiting: a log shows only activity. A heartbeat journal would tell.",
    );
  }
  if (pairing.unconfirmed > 0) {
    const advice = [...new Set(logs.flatMap(({ format }) => format.unconfirmedAdvice ?? []))];
    const what = `What came of ${plural(pairing.unconfirmed, "kick")} with no exit on record: unconfirmed is not harmless.`;
    unknowns.push([what, ...advice].join(" "));
  }
  if (!pairing.observable) unknowns.push("Whether sessions were kicked: only the daemon's log can show that.");
  return unknowns;
}

function blindSpots({ gaps, timelines }: Findings, face: ClockFace): string[] {
  const spots = gaps
    .flatMap((gap) => gap.segments.map((segment) => ({ ...segment, gap })))
    .filter(({ state }) => state === "unobserved" || state === "unknown")
    .sort((a, b) => b.to - b.from - (a.to - a.from));
  const told = spots.slice(0, BLIND_SPOTS_TOLD).sort((a, b) => a.from - b.from);
  const sentences = told.map(({ state, from, to, cause, gap }) => {
    const timeline = timelines[gap.timeline];
    const where = timelines.length > 1 ? ` on ${timeline?.label}` : "";
    const when = to > from ? `from ${face.range(from, "to", to)}` : `after ${face.moment(from)}`;
    if (state === "unobserved")
      return `Whether work was done${where} ${when}: ${cause ? describeCause(cause) : "there are no ticks"}.`;
    const isLogged = timeline?.basis === "log" || gap.cause !== null;
    return `Whether any session was alive${where} ${when}: ${isLogged ? "nothing on record says" : (gap.detail ?? "they could not be measured")}.`;
  });
  const rest = spots.slice(BLIND_SPOTS_TOLD);
  const restMs = rest.reduce((sum, { from, to }) => sum + to - from, 0);
  if (rest.length > 0)
    sentences.push(
      `What happened in ${plural(rest.length, "shorter stretch", "shorter stretches")} with no measurement, ${formatDuration(restMs)} in all.`,
    );
  return sentences;
}

function unknownCounts({ basis, open, totals, label }: Timeline, { window, timelines }: Findings): string[] {
  if (basis === "log") return [];
  const where = timelines.length > 1 ? ` on ${label}` : "";
  if (open.every(({ value }) => value === null))
    return [`Whether work was waiting${where}: no tick in the window has an open count.`];
  const nullMs = open.reduce(
    (sum, { at, value }, index) => sum + (value === null ? (open[index + 1]?.at ?? window.to) - at : 0),
    0,
  );
  const unmeasured = nullMs - totals.unobserved;
  const beforeTicks = open[0]?.value === null ? (open[1]?.at ?? window.to) - window.from : 0;
  return unmeasured > beforeTicks ? [`How many items were open${where} at the ticks whose count is "?".`] : [];
}
