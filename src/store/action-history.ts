import type { Config } from "../model/config.js";
import { type ActionLine, parseActionLines } from "../system/action-lines.js";
import { MIB, readSmallFile } from "../system/read-file.js";
import { Failure } from "../util/failure.js";
import { actionsPath } from "./actions.js";

export interface PastAction extends ActionLine {
  /** For a damaged line, the latest time at which it can have been written. */
  at: number;
}

/** This fleet's actions, oldest first. Damaged lines keep their place, since each may have been a launch. */
export function readActionHistory(config: Config): PastAction[] {
  const file = readSmallFile(actionsPath(config), 256 * MIB);
  if (!file.known) throw new Failure("unreadable", `cannot read ${actionsPath(config)}: ${file.why}`);
  if (!file.value) return [];
  const history: PastAction[] = [];
  let at = file.value.modifiedAt;
  for (const entry of parseActionLines(file.value.text).reverse()) {
    if (entry.record) at = Date.parse(entry.record.at);
    if ((entry.record?.fleet ?? config.fleet) === config.fleet) history.push({ ...entry, at });
  }
  return history.reverse();
}
