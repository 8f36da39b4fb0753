import type { Tick } from "../model/tick.js";
import { appendLine } from "../system/append.js";

export function appendTick(journal: string, tick: Tick): void {
  appendLine(journal, JSON.stringify(tick));
}
