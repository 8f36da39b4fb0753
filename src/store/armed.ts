import { basename, dirname, join } from "node:path";
import type { Config } from "../model/config.js";
import { readSmallFile } from "../system/read-file.js";
import { writeFileWhole } from "../system/write-file.js";

// A crontab does not say when a line was added, and a first tick that is not due yet is no fault.
const markPath = ({ journal }: Config) => join(dirname(journal), `.${basename(journal)}.armed`);

export function markArmed(config: Config): void {
  try {
    writeFileWhole(markPath(config), "");
  } catch {
    // Without the mark, `cron status` reports the first tick as missing until it comes.
  }
}

export function armedAt(config: Config): number | undefined {
  const mark = readSmallFile(markPath(config));
  return mark.known ? mark.value?.modifiedAt : undefined;
}
