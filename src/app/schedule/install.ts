import type { Config } from "../../model/config.js";
import type { Installation } from "../../model/schedule.js";
import { PROBES, UNKNOWN } from "../../model/tick.js";
import { markArmed } from "../../store/armed.js";
import { readCrontab, writeCrontab } from "../../system/crontab.js";
import { Failure } from "../../util/failure.js";
import { measure } from "../record.js";
import { formatEntry } from "./entry.js";
import { planEntries, wantedCadenceMs } from "./plan.js";
import { replaceEntries } from "./table.js";
import { tryEntry } from "./trial.js";

/** Writes this config's two entries, after a trial under cron's environment. A second run changes nothing. */
export async function installSchedule(config: Config): Promise<Installation> {
  const entries = planEntries(config);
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
    entries: entries.map((entry) => ({
      job: entry.job,
      everyMs: wantedCadenceMs(config, entry.job),
      line: formatEntry(entry),
    })),
    tick: trial.value,
    unknownOnlyUnderCron: PROBES.filter((probe) => trial.value[probe] === UNKNOWN && here[probe] !== UNKNOWN),
  };
}
