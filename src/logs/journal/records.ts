import { everyRow } from "../../domain/ticks.js";
import type { JournalRecords, TickRow } from "../../model/records.js";
import { OVERDUE_FACTOR } from "../../model/state.js";
import { compareText, firstPassing, groupBy, sumBy } from "../../util/collections.js";
import { MINUTE } from "../../util/duration.js";
import type { Notes } from "../assemble/notes.js";
import { CLOCK_SLACK, clockStep, passesOf } from "./clock-faults.js";
import type { TickTrack, TickTracks } from "./collector.js";
import { areAlike, link } from "./streaks.js";

/** Two recorders that append to one journal can leave their ticks out of order by this much. */
const LONGEST_RACE = MINUTE;

/** Gathers the ticks of all the journals into timelines. A tick is left out only where it is a copy of another. */
export function journalRecordsOf(files: readonly { ticks: TickTracks }[], now: number, notes: Notes) {
  const byOwner = groupBy(
    files.flatMap(({ ticks }) => [...ticks]),
    ([owner]) => owner,
  );
  return [...byOwner]
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([, entries]) => {
      const tracks = entries.map(([, track]) => track);
      if (!isOrderly(tracks)) for (const track of tracks) track.rows = everyRow(track.rows);
      const isCopied = copiesAmong(tracks);
      // A file goes with its own rotations first, so that it cannot be taken for the sequel of a twin's.
      const sets = groupBy(tracks, ({ rows }) => rows[0]?.file.replace(/[.-]\d[\d_T-]*(?:\.gz)?$/, ""));
      const ofSets = [...sets.values()].flatMap((set) => {
        const passes = joinSetBack(set).flatMap((rows) => passesOf(rows, now, notes));
        return joinPasses(passes, isCopied, LONGEST_RACE);
      });
      return joinPasses(ofSets, isCopied, -1).map(recordsOf);
    });
}

/** Whether time only goes forward, at one cadence, through one file after another. Else interims hide too much. */
function isOrderly(tracks: TickTrack[]): boolean {
  let reached = Number.NEGATIVE_INFINITY;
  const everyMs = tracks[0]?.rows[0]?.facts.everyMs;
  const goesOn = ({ at, facts }: TickRow) => {
    const isLater = at > reached;
    reached = at;
    return isLater && facts.everyMs === everyMs;
  };
  return tracks.toSorted((a, b) => (a.rows[0]?.at ?? 0) - (b.rows[0]?.at ?? 0)).every(({ rows }) => rows.every(goesOn));
}

function recordsOf(ticks: TickRow[], _: number, twins: TickRow[][]): JournalRecords {
  for (let index = 1; index < ticks.length; index++) markClockStep(ticks[index - 1], ticks[index] as TickRow);
  const { facts, file } = ticks.at(-1) as TickRow;
  const { host, fleet } = facts;
  const sharesFile = twins.some((twin) => twin !== ticks && twin.at(-1)?.file === file);
  const place = sharesFile ? `${ticks[0]?.file}:${ticks[0]?.line}` : file;
  const owner = [host ?? place, ...(fleet === null || fleet === "default" ? [] : [fleet])].join("/");
  return { label: host !== null && twins.length > 1 ? `${owner} (${place})` : owner, host, fleet, ticks };
}

/** A rotation that begins before another ends, and after it by the uptime, goes on from it with its clock set back. */
function joinSetBack(tracks: TickTrack[]): TickRow[][] {
  const files: TickRow[][] = [];
  for (const { rows } of tracks.toSorted((a, b) => (a.rows[0]?.uptime || 0) - (b.rows[0]?.uptime || 0))) {
    const [first, last] = [rows[0] as TickRow, files.at(-1)?.at(-1)];
    const isSetBack = last?.facts.boot && first.at < last.at && clockStep(last, first) < -CLOCK_SLACK;
    files.push(isSetBack ? (files.pop() ?? []).concat(rows) : rows);
  }
  return files;
}

export function markClockStep(before: TickRow | undefined, row: TickRow): void {
  const step = before && !row.steady ? clockStep(before, row) : 0;
  if (Math.abs(step) > CLOCK_SLACK) row.clockStep = step;
}

/** Tells whether two ticks were written with this very instant. */
function copiesAmong(tracks: TickTrack[]): (at: number) => boolean {
  let instants: Float64Array | undefined;
  return (at) => {
    instants ??= joined(tracks.flatMap(({ instants }) => instants)).sort();
    return instants[firstPassing(instants, (other) => other >= at) + 1] === at;
  };
}

function joined(parts: Float64Array[]): Float64Array {
  const whole = new Float64Array(sumBy(parts, ({ length }) => length));
  let filled = 0;
  for (const part of parts) {
    whole.set(part, filled);
    filled += part.length;
  }
  return whole;
}

function joinPasses(passes: TickRow[][], isCopied: (at: number) => boolean, overlapMs: number): TickRow[][] {
  const timelines: TickRow[][] = [];
  const byStart = ([a]: TickRow[], [b]: TickRow[]) => (a && b ? a.at - b.at || compareText(a.file, b.file) : 0);
  for (const pass of passes.sort(byStart)) {
    const follows = (ticks: TickRow[]) => (ticks.at(-1)?.at ?? 0) - (pass[0]?.at ?? 0) <= overlapMs;
    const home = timelines.find((ticks) => follows(ticks) || fitsInto(ticks, pass, isCopied));
    if (home) fillIn(home, pass);
    else timelines.push(pass);
  }
  return timelines;
}

const placeOf = (rows: TickRow[], at: number) => firstPassing(rows, (row) => row.at >= at);

/** Whether a pass lies in the holes of these ticks, or is a copy of them wherever both cover the time. */
function fitsInto(ticks: TickRow[], pass: TickRow[], isCopied: (at: number) => boolean): boolean {
  const fits = (rows: TickRow[], row: TickRow) => !covers(rows, row.at) || (holds(rows, row) && isCopied(row.at));
  const overlapping = ticks.slice(placeOf(ticks, pass[0]?.at ?? 0));
  return pass.every((row) => fits(ticks, row)) && overlapping.every((row) => fits(pass, row));
}

/** Whether ticks came on time around the instant. Where they state no cadence, the step before stands for it. */
function covers(rows: TickRow[], at: number): boolean {
  const place = placeOf(rows, at);
  const [earlier, before, next] = [rows[place - 2], rows[place - 1], rows[place]];
  if (!before || !next || next.at === at) return next?.at === at;
  const cadence = before.facts.everyMs ?? (before.stepMs || before.at - (earlier ?? before).at);
  return next.steady || next.at - before.at <= OVERDUE_FACTOR * cadence;
}

/** Of a steady streak only the ends are kept, so a tick inside one is known by what it says. */
function holds(rows: TickRow[], row: TickRow): boolean {
  const place = placeOf(rows, row.at);
  const same = rows.slice(place, Math.max(place + 1, placeOf(rows, row.at + 1)));
  const agrees = (own: TickRow) => areAlike(own, row) && (own.still === row.still || !own.steady || !row.steady);
  return same.some((own) => (own.at === row.at || (own.steady && place > 0)) && agrees(own));
}

/** Adds the ticks of a pass that are not there yet. */
function fillIn(ticks: TickRow[], pass: TickRow[]): void {
  const added = pass.filter((row) => !holds(ticks, row));
  const later = ticks.splice(placeOf(ticks, pass[0]?.at ?? 0));
  for (const row of [...later, ...added].sort((a, b) => a.at - b.at)) {
    const before = ticks.at(-1);
    ticks.push(row);
    if (!before || row.steady) continue;
    // The pass can cover a hole with a streak that has no row in it.
    const streak = later.length > 0 ? pass[placeOf(pass, row.at)] : undefined;
    if (streak?.steady && before.at < row.at && pass[placeOf(pass, before.at + 1)] === streak)
      Object.assign(row, { steady: true, still: streak.still, stepMs: streak.stepMs });
    else link(before, row);
  }
}
