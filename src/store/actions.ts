import { dirname, join } from "node:path";
import { hostKey } from "../domain/ticks.js";
import { ACTIONS_FILE, type Action, actionSchema } from "../model/action.js";
import type { Config } from "../model/config.js";
import { appendLine } from "../system/append.js";
import { journalFiles } from "../system/journal-files.js";
import { MIB, readEnd } from "../system/read-file.js";
import { parseJsonAs } from "../util/validation.js";
import { hostName } from "./host.js";

export const actionsPath = ({ journal }: Config): string => join(dirname(journal), ACTIONS_FILE);

type Deed = Pick<Action, "action" | "revival" | "session" | "name" | "reason"> & Record<string, unknown>;

/** Records an action beside the journal, on disk before this returns. */
export function appendAction(config: Config, deed: Deed, now = Date.now()): void {
  const action: Action = {
    v: 1,
    at: new Date(now).toISOString(),
    ...deed,
    host: hostName(config),
    fleet: config.fleet,
  };
  appendLine(actionsPath(config), JSON.stringify(action));
}

export interface LastMessages {
  /** The last message about this host's fleet that went out. A test is none. */
  told?: Action;
  /** The first of those that have failed since. */
  failed?: Action;
}

/** Runs at every tick, so it reads only the end of the actions and of their rotations, until it has found one. */
export function lastMessages(config: Config): LastMessages {
  const host = hostKey(hostName(config));
  let failed: Action | undefined;
  for (const file of journalFiles(actionsPath(config))) {
    for (const line of readEnd(file, MIB).split("\n").reverse()) {
      const record = line.includes('"notify') ? parseJsonAs(actionSchema, line) : undefined;
      if (record?.fleet !== config.fleet || hostKey(record.host ?? "") !== host || record.event === "test") continue;
      if (record.action === "notify") return { told: record, failed };
      if (record.action === "notify-failed") failed = record;
    }
  }
  return { failed };
}
