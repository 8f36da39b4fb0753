import { type Action, actionSchema } from "../model/action.js";
import type { Config } from "../model/config.js";
import { hostKey } from "../model/tick.js";
import { journalFiles } from "../system/journal-files.js";
import { MIB, readEnd } from "../system/read-file.js";
import { parseJsonAs } from "../util/validation.js";
import { actionsPath } from "./actions.js";
import { hostName } from "./host.js";

export interface LastMessages {
  /** The last message about this host's fleet that went out. A test is none. */
  told?: Action;
  /** The first of those that have failed since. */
  failed?: Action;
}

/** Runs at every tick, so it reads only the end of the actions, and of their last rotation. */
export function lastMessages(config: Config): LastMessages {
  const host = hostKey(hostName(config));
  const files = journalFiles(actionsPath(config)).slice(0, 2);
  let failed: Action | undefined;
  for (const line of files.flatMap((file) => readEnd(file, MIB).split("\n").reverse())) {
    const record = line.includes('"notify') ? parseJsonAs(actionSchema, line) : undefined;
    if (record?.fleet !== config.fleet || hostKey(record.host ?? "") !== host || record.event === "test") continue;
    if (record.action === "notify") return { told: record, failed };
    if (record.action === "notify-failed") failed = record;
  }
  return { failed };
}
