import type { Config } from "../../model/config.js";
import type { Installation, Removal } from "../../model/schedule.js";
import { PROBES, UNKNOWN } from "../../model/tick.js";
import { readCrontab, writeCrontab } from "../../system/crontab.js";
import { Failure } from "../../util/failure.js";
import { measure } from "../record.js";
import { type Entry, entriesIn, formatEntry, ownerOf, replaceEntries } from "./entry.js";
import { tryEntry } from "./environment.js";
import { markArmed } from "./inspect.js";
import { planEntries, wantedCadences } from "./plan.js";

/** Writes this config's two entries, after a trial under cron's environment. A second run changes nothing. */
export async function installSchedule(config: Config): Promise<Installation> {
  const cadences = wantedCadences(config);
  const entries = planEntries(config, cadences);
  const [heartbeat] = entries;
  const [trial, { tick: here }] = await Promise.all([tryEntry(heartbeat, config), measure(config)]);
  if (!trial.known)
    throw new Failure("unreadable", `nothing was installed: under cron a tick would fail: ${trial.why}`);

  // Read after the slow trial, so that little time is left for someone else's edit to be lost.
  const before = await readCrontab();
  const after = replaceEntries(before, ({ owner }) => owner === heartbeat.owner, entries);
  const changed = !after.equals(before);
  if (changed) {
    await writeCrontab(after);
    markArmed(config);
  }
  return {
    changed,
    entries: entries.map((entry) => ({ job: entry.job, everyMs: cadences[entry.job], line: formatEntry(entry) })),
    tick: trial.value,
    unknownOnlyUnderCron: PROBES.filter((probe) => trial.value[probe] === UNKNOWN && here[probe] !== UNKNOWN),
  };
}

/** Takes out one config's entries, or with no config all of ours. The config is not read: it may be gone. */
export async function removeSchedule(configFile: string | undefined): Promise<Removal> {
  const goes = ({ owner }: Entry) => configFile === undefined || owner === ownerOf(configFile);
  const crontab = await readCrontab();
  const entries = entriesIn(crontab);
  const removed = entries.filter(goes).length;
  if (removed > 0) await writeCrontab(replaceEntries(crontab, goes, []));
  return { removed, left: entries.length - removed };
}
