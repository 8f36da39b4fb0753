import { UNKNOWN } from "../../model/tick.js";
import { type PastAction, readActionHistory } from "../../store/action-history.js";
import { actionsPath } from "../../store/actions.js";
import { DAY, formatDuration } from "../../util/duration.js";
import { plural } from "../../util/text.js";
import { formatInstant } from "../../util/time.js";
import { type Attempt, pass, Veto } from "./attempt.js";
import { LAUNCHER_MS, type Progress } from "./launch.js";

const DEFAULT_MAX_PER_DAY = 6;
const FRUITLESS_LAUNCHES = 3;
const NO_PROGRESS = "no progress";

// A damaged line may have been a launch, so it counts as one: damage can tighten a limit, and never loosen it.
const mayBeLaunch = ({ record }: PastAction) => !record || record.action === "launch";

/** Tests what the record of earlier launches allows. Gives how many of the latest ones changed nothing. */
export function checkLimits(attempt: Attempt, progress: Progress): number {
  const now = Date.now();
  const { config } = attempt;
  const history = readActionHistory(config).filter(
    ({ record }) => !record || record.action === "resume" || record.revival === attempt.manifest.revival,
  );
  const sinceResume = history.slice(history.findLastIndex(({ record }) => record?.action === "resume") + 1);
  const today = history.filter((past) => mayBeLaunch(past) && past.at > now - DAY);
  const launches = sinceResume.filter(mayBeLaunch);
  const fruitless = launches.slice(launches.findLastIndex((past) => hasChanged(past, progress)) + 1);
  noteDamage(attempt, [...today, ...fruitless]);

  checkNoneUnderWay(history, now);
  const wasVetoed = sinceResume.some(({ record }) => record?.action === "refuse" && record.reason === NO_PROGRESS);
  if (wasVetoed || fruitless.length >= FRUITLESS_LAUNCHES) {
    const says = `${FRUITLESS_LAUNCHES} launches changed neither the open count nor a branch tip`;
    throw new Veto("limits", "findings", NO_PROGRESS, `${says}. Find out why, then run \`quietgap resume\`.`);
  }
  const most = config.revive?.maxPerDay ?? DEFAULT_MAX_PER_DAY;
  const used = `${plural(today.length, "launch", "launches")} in the last 24 hours, and revive.maxPerDay is ${most}`;
  if (today.length >= most) {
    const oldest = today[today.length - most];
    const next = oldest ? `; the next is allowed at ${formatInstant(oldest.at + DAY)}` : "";
    throw new Veto("limits", "findings", "daily limit reached", `${used}${next}`);
  }
  pass(attempt, "limits", used);
  return fruitless.length;
}

// The launcher outlives a revive that was interrupted, and may yet bring the coordinator up.
function checkNoneUnderWay(history: PastAction[], now: number): void {
  const last = history.findLast(({ record }) => record?.action.startsWith("launch"));
  if (last?.record?.action !== "launch" || Math.abs(now - last.at) >= LAUNCHER_MS) return;
  const says = `a launch that began ${formatDuration(Math.abs(now - last.at))} ago may still be under way`;
  throw new Veto("limits", "ok", "launch under way", says, "skipped");
}

// Only two measured values can differ: a probe that comes and goes is not progress.
function hasChanged({ record }: PastAction, { open, tips }: Progress): boolean {
  const differs = (then: unknown, now: unknown) =>
    then !== now && [then, now].every((value) => value !== undefined && value !== UNKNOWN);
  const earlierTips = new Map(Object.entries(record?.tips ?? {}));
  return differs(record?.open, open) || Object.entries(tips).some(([name, tip]) => differs(earlierTips.get(name), tip));
}

function noteDamage({ config, decision }: Attempt, counted: PastAction[]): void {
  const damaged = [...new Set(counted)].filter(({ record }) => !record);
  const [first] = damaged;
  if (!first) return;
  const lines = plural(damaged.length, "damaged line counts as a launch", "damaged lines count as launches");
  const note = `${lines}, from ${actionsPath(config)}:${first.line}`;
  if (!decision.notes.includes(note)) decision.notes.push(note);
}
