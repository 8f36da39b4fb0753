import { unknownProbes } from "../../domain/ticks.js";
import type { Installation, Removal, ScheduleHealth } from "../../model/schedule.js";
import type { Source } from "../../model/source.js";
import { NOT_CONFIGURED, PROBES, type Tick } from "../../model/tick.js";
import { formatDuration } from "../../util/duration.js";
import { plural } from "../../util/text.js";
import { adviceLines, howLongAgo, paragraph, row, tickLines } from "./tick.js";

const TRIAL = "Under cron, a tick would record this now:";
const JOBS = { heartbeat: "records a tick", revive: "does nothing unless the config lists a manifest" };
const entries = (count: number) => plural(count, "entry", "entries");

export function installationLines(installation: Installation, source: Source | undefined): string[] {
  const { changed, tick, unknownOnlyUnderCron } = installation;
  const cronOnly = [
    `Only under cron is there a "?" for ${unknownOnlyUnderCron.join(", ")}. This shell gets an answer.`,
    "Cron has none of this shell's tokens, ssh agent or keychain.",
    "Have the command read what it needs from a file.",
  ];
  return [
    changed ? "Installed in your crontab:" : "Already in your crontab, so nothing was changed:",
    ...installation.entries.map(({ job, everyMs }) => row(job, `every ${formatDuration(everyMs)}  (${JOBS[job]})`)),
    ...paragraph([TRIAL, ...tickLines(tick)]),
    ...paragraph(unknownOnlyUnderCron.length > 0 ? cronOnly : []),
    ...paragraph(adviceLines(tick, source, unknownOnlyUnderCron)),
    ...paragraph(["`quietgap cron status` says whether ticks arrive."]),
  ];
}

export function removalLines({ removed, left }: Removal): string[] {
  return [
    removed > 0 ? `Removed ${entries(removed)} from your crontab.` : "Your crontab has no entry for this config.",
    ...(left > 0 ? [`Left ${entries(left)} of other configs: name one with --config, or give --all.`] : []),
  ];
}

export function scheduleLines(health: ScheduleHealth, now: number): string[] {
  const { lastTickAt, missingPaths, otherEntries, tick, problems } = health;
  const last = lastTickAt ? `the last was ${howLongAgo(Date.parse(lastTickAt), now)}` : "none is on record";
  const arrival = { arriving: "arriving", awaited: "not due yet", missing: "not arriving" }[health.ticks];
  return [
    health.armed ? "The schedule is armed." : "The schedule is not armed.",
    ...health.entries.map(({ job, schedule, everyMs }) =>
      row(job, everyMs ? `every ${formatDuration(everyMs)}` : schedule),
    ),
    ...(health.armed ? [row("paths", missingPaths.length > 0 ? `${missingPaths.length} missing` : "all exist")] : []),
    row("ticks", `${arrival}; ${last}`),
    ...(otherEntries > 0 ? [row("others", `${entries(otherEntries)} of other configs (see --config)`)] : []),
    ...paragraph(tick ? [TRIAL, ...tickLines(tick)] : []),
    ...paragraph(problems),
  ];
}

interface Written {
  file: string;
  config: { journal?: string; every?: string; open?: { file?: string }; notify?: { after?: string } };
  tick: Tick;
}

/** What `init` wrote and measured. `next` is the command that starts the recording. */
export function initLines(written: Written, source: Source | undefined, next: string): string[] {
  const { file, config, tick } = written;
  const { type, dir, socket } = source?.settings ?? {};
  const place = dir ? `, in ${dir}` : socket ? `, on the socket ${socket}` : "";
  const isBlind = unknownProbes(tick).length === PROBES.length;
  return [
    `Wrote ${file}`,
    row("source", source?.isUserDefined ? "your commands" : `${type}${place}`),
    row("journal", `${config.journal}, a tick every ${config.every}`),
    ...(config.notify ? [row("notify", "set; `quietgap notify --test` sends a trial message")] : []),
    "",
    "A tick would record this now:",
    ...tickLines(tick),
    ...paragraph([...adviceLines(tick, source), ...untoldLines(written)]),
    ...paragraph(tick.sessions.length === 0 && source?.adviceIfEmpty ? [source.adviceIfEmpty] : []),
    "",
    isBlind ? `The record would be all "?". Mend that first, then run: ${next}` : `To start recording, run: ${next}`,
  ];
}

/** What would keep a stop from being a finding, where a newcomer would not expect it. */
function untoldLines({ config: { open, notify }, tick }: Written): string[] {
  if (open?.file && tick.open === 0)
    return ['The list has no unticked box ("- [ ] …"), so the work counts as finished.'];
  const lacksCount = notify && tick.why?.open === NOT_CONFIGURED;
  return lacksCount
    ? ["Until then, no message is sent for agents that hang or wait, unless their transcripts show why."]
    : [];
}
