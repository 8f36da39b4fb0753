import { dirname, join } from "node:path";
import { ACTIONS_FILE, type Action } from "../model/action.js";
import type { Config } from "../model/config.js";
import { appendLine } from "../system/append.js";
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
