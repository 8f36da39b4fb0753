import * as z from "zod/mini";
import { actionSchema } from "../model/action.js";
import type { Config } from "../model/config.js";
import { MIB, readSmallFile } from "../system/read-file.js";
import { Failure } from "../util/failure.js";
import { parseJsonAs } from "../util/validation.js";
import { actionsPath } from "./actions.js";

// A kind that a later release adds is no damage.
const anyAction = z.extend(actionSchema, { action: z.string() });

export interface PastAction {
  line: number;
  /** For a damaged line, the latest time at which it can have been written. */
  at: number;
  /** Absent when the line is damaged. */
  record?: z.output<typeof anyAction>;
}

/** This fleet's actions, oldest first. Damaged lines keep their place, since each may have been a launch. */
export function readActionHistory(config: Config): PastAction[] {
  const file = readSmallFile(actionsPath(config), 256 * MIB);
  if (!file.known) throw new Failure("unreadable", `cannot read ${actionsPath(config)}: ${file.why}`);
  if (!file.value) return [];
  const history: PastAction[] = [];
  let at = file.value.modifiedAt;
  for (const [index, text] of [...file.value.text.split("\n").entries()].reverse()) {
    if (text.trim() === "") continue;
    const record = parseJsonAs(anyAction, text);
    if (record) at = Date.parse(record.at);
    if ((record?.fleet ?? config.fleet) === config.fleet) history.push({ line: index + 1, at, record });
  }
  return history.reverse();
}
