import type { Removal } from "../../model/schedule.js";
import { readCrontab, writeCrontab } from "../../system/crontab.js";
import { type Entry, ownerOf } from "./entry.js";
import { entriesIn, replaceEntries } from "./table.js";

/** Takes out one config's entries, or with no config all of ours. The config is not read: it may be gone. */
export async function removeSchedule(configFile: string | undefined): Promise<Removal> {
  const goes = ({ owner }: Entry) => configFile === undefined || owner === ownerOf(configFile);
  const crontab = await readCrontab();
  const entries = entriesIn(crontab);
  const removed = entries.filter(goes).length;
  if (removed > 0) await writeCrontab(replaceEntries(crontab, goes, []));
  return { removed, left: entries.length - removed };
}
