import { hostname } from "node:os";
import { dirname, join } from "node:path";
import * as z from "zod/mini";
import { hostKey } from "../domain/ticks.js";
import type { Config } from "../model/config.js";
import { lastLinesOf } from "../system/journal-files.js";
import { machineId } from "../system/platform.js";
import { readSmallFile } from "../system/read-file.js";
import { readJsonFile } from "../system/read-json.js";
import { writeFileWhole } from "../system/write-file.js";
import { parseJsonAs } from "../util/validation.js";

const hostSchema = z.object({ name: z.string().check(z.minLength(1)), borrowed: z.optional(z.boolean()) });

/**
 * The name that ticks carry. A `borrowed` one was found beside the journal, with nothing to say whose it is:
 * it keeps a timeline going, and is no proof of which machine this is.
 */
export type Host = z.output<typeof hostSchema>;

// Both lie beside the journal, so that a container with a new name and the same volume keeps its timeline.
const firstNamePath = (journal: string) => join(dirname(journal), ".quietgap-host");
const machinesPath = (journal: string) => join(dirname(journal), ".quietgap-machines");

export const hostName = (config: Config): string => identifyHost(config).name;

/** A laptop's own name follows its network, so each machine keeps the first that it had. */
export const identifyHost = ({ host, journal }: Config): Host =>
  host === undefined ? chooseHost(journal, readMachines(journal)) : { name: host };

/** Saves the name of a tick that is on disk, for this machine. */
export function rememberHost({ host, journal }: Config, current: Host): void {
  if (host !== undefined || journal.startsWith("/dev/")) return;
  try {
    const machines = readMachines(journal);
    const id = onlyHostNamed(current.name, machines) && !current.borrowed ? undefined : machineId();
    if (id && JSON.stringify(machines[id]) !== JSON.stringify(current)) {
      writeFileWhole(machinesPath(journal), `${JSON.stringify({ ...machines, [id]: current })}\n`);
    }
    if (!firstName(journal)) writeFileWhole(firstNamePath(journal), `${current.name}\n`);
  } catch {
    // The next tick tries again, as it does if another machine's write replaced this one.
  }
}

function chooseHost(journal: string, machines: Record<string, Host>): Host {
  const own = hostname();
  const only = onlyHostNamed(own, machines);
  if (only) return only;
  const saved = machines[machineId() ?? ""];
  if (saved && !saved.borrowed) return saved;
  const name = saved?.name ?? firstName(journal) ?? nameInLastTick(journal) ?? own;
  if (hostKey(name) === hostKey(own)) return { name };
  // The first machine to borrow a name has it until its owner turns up.
  const holders = Object.values(machines).filter((other) => hostKey(other.name) === hostKey(name));
  const isTaken = holders.some(({ borrowed }) => !borrowed || !saved);
  return isTaken ? { name: own } : { name, borrowed: true };
}

// The usual case, one machine that has kept its name, needs no machine id. On macOS that would cost a process.
function onlyHostNamed(name: string, machines: Record<string, Host>): Host | undefined {
  const [only, other] = Object.values(machines);
  return only?.name === name && !only.borrowed && !other ? only : undefined;
}

function readMachines(journal: string): Record<string, Host> {
  const file = readJsonFile(machinesPath(journal), z.record(z.string(), hostSchema));
  return (file.known && file.value?.data) || {};
}

function firstName(journal: string): string | undefined {
  const file = readSmallFile(firstNamePath(journal));
  return (file.known && file.value?.text.trim()) || undefined;
}

// A journal that was restored or moved comes without the saved names, and its last tick still has one.
function nameInLastTick(journal: string): string | undefined {
  // Only the name is read: the parser of whole ticks would make the recorder a quarter larger.
  const names = lastLinesOf(journal).map((line) => parseJsonAs(z.object({ host: z.string() }), line)?.host);
  return names.findLast(Boolean);
}
