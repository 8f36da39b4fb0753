import { hostname } from "node:os";
import { dirname, join } from "node:path";
import type { Config } from "../model/config.js";
import { tickSchema } from "../model/tick.js";
import { readEnd, readSmallFile } from "../system/read-file.js";
import { writeFileWhole } from "../system/write-file.js";
import { parseJsonAs } from "../util/validation.js";

// Beside the journal, so that a container with a new name and the same volume keeps its timeline too.
const savedAt = (journal: string) => join(dirname(journal), ".quietgap-host");

function savedName(journal: string): string | undefined {
  const file = readSmallFile(savedAt(journal));
  return (file.known && file.value?.text.trim()) || undefined;
}

// A journal that was restored or moved comes without the saved name, and its last tick still has it.
function nameInLastTick(journal: string): string | undefined {
  const lines = readEnd(journal, 64 * 1024).split("\n");
  for (const line of lines.slice(-3).reverse()) {
    const host = parseJsonAs(tickSchema, line)?.host;
    if (host) return host;
  }
  return undefined;
}

/** The name that ticks carry. A laptop's own name follows its network, so the first one is kept. */
export function hostName({ host, journal }: Config): string {
  return host ?? savedName(journal) ?? nameInLastTick(journal) ?? hostname();
}

export function rememberHostName({ host, journal }: Config, name: string): void {
  if (host !== undefined || savedName(journal) !== undefined || journal.startsWith("/dev/")) return;
  try {
    writeFileWhole(savedAt(journal), `${name}\n`);
  } catch {
    // The tick is on disk, and the next one tries again.
  }
}
