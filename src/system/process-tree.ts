import { readdirSync, readFileSync } from "node:fs";
import type { ProbeContext } from "../model/observation.js";
import { DAY, HOUR, MINUTE, SECOND } from "../util/duration.js";
import { known, type Measured, unknown } from "../util/measured.js";
import { describeError, errorCode } from "./errors.js";
import { type Platform, THIS_PLATFORM } from "./platform.js";
import { probeOutput } from "./probe.js";
import { PS_START, psEnvironment, statFields } from "./process-start.js";

export interface RunningProcess {
  pid: number;
  /** The kernel's short name for its program. */
  name: string;
  /** As `processStart` gives it. */
  start: string;
  ageMs: number;
  /** Its session, where the OS tells. */
  session?: number;
  /** It is in the foreground process group of its terminal. */
  inForeground: boolean;
  children: RunningProcess[];
  /** May hold secrets: it is for recognising a program, and never for showing. */
  commandLine(): string[];
  /** One variable of the environment that it started with: `null` if unset, undefined if the OS does not tell. */
  variable(name: string): string | null | undefined;
}

/** Every running process by its pid. Zombies are left out. */
export type ProcessTree = ReadonlyMap<number, RunningProcess>;

type Row = Omit<RunningProcess, "children"> & { parent: number };

// USER_HZ, which is 100 on every architecture that Node supports.
const TICK_MS = 10;
const PS_ROW = new RegExp(`^ *(\\d+) +(\\d+) +(\\S+) +([\\d:-]+) +(${PS_START}) *(.*)$`);

export async function readProcessTree(
  context: ProbeContext,
  platform: Platform = THIS_PLATFORM,
): Promise<Measured<ProcessTree>> {
  const rows = platform.name === "linux" ? fromProc(platform.proc) : await fromPs(context);
  if (!rows.known) return unknown(`cannot list processes: ${rows.why}`);
  const tree = new Map<number, RunningProcess>(rows.value.map((row) => [row.pid, { ...row, children: [] }]));
  for (const { pid, parent } of rows.value) {
    const child = tree.get(pid);
    if (child && parent !== pid) tree.get(parent)?.children.push(child);
  }
  return known(tree);
}

/** A process and all that runs beneath it, the nearest first. */
export function familyOf(root: RunningProcess): RunningProcess[] {
  const family = new Set([root]);
  for (const member of family) for (const child of member.children) family.add(child);
  return [...family];
}

function fromProc(proc: string): Measured<Row[]> {
  try {
    const uptimeMs = Number.parseFloat(readFileSync(`${proc}/uptime`, "utf8")) * SECOND;
    const pids = readdirSync(proc).filter((name) => /^\d+$/.test(name));
    return known(pids.flatMap((pid) => procRow(proc, Number(pid), uptimeMs) ?? []));
  } catch (error) {
    return unknown(describeError(error));
  }
}

function procRow(proc: string, pid: number, uptimeMs: number): Row | undefined {
  const read = (file: string) => readUnlessOutOfReach(`${proc}/${pid}/${file}`);
  const stat = read("stat");
  if (!stat) return undefined;
  const { 0: state, 1: parent, 2: group, 3: session, 5: foregroundGroup, 19: start = "" } = statFields(stat);
  if (state === "Z" || state === "X") return undefined;
  if (!/^\d+$/.test(start)) throw new Error(`cannot understand /proc/${pid}/stat`);
  return {
    pid,
    parent: Number(parent),
    name: stat.slice(stat.indexOf("(") + 1, stat.lastIndexOf(")")),
    start,
    ageMs: Math.max(0, Math.round(uptimeMs - Number(start) * TICK_MS)),
    session: Number(session),
    inForeground: group === foregroundGroup,
    commandLine: () => read("cmdline")?.split("\0").filter(Boolean) ?? [],
    variable(name) {
      const entries = read("environ")?.split("\0");
      return entries && (entries.find((entry) => entry.startsWith(`${name}=`))?.slice(name.length + 1) ?? null);
    },
  };
}

// A process may end while we look, or belong to someone else. Any other error would leave a hole in the tree.
function readUnlessOutOfReach(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if (["ENOENT", "ESRCH", "EACCES", "EPERM"].includes(errorCode(error) ?? "")) return undefined;
    throw error;
  }
}

// A name and a command line can both hold spaces, so each is the last column of a listing of its own.
async function fromPs(context: ProbeContext): Promise<Measured<Row[]>> {
  const list = (...columns: string[]) =>
    probeOutput(["ps", "-A", "-ww", ...columns.flatMap((column) => ["-o", `${column}=`])], {
      ...context,
      env: psEnvironment(context),
    });
  const [named, commands] = await Promise.all([
    list("pid", "ppid", "stat", "etime", "lstart", "ucomm"),
    list("pid", "args"),
  ]);
  if (!named.known) return unknown(`ps: ${named.why}`);
  if (!commands.known) return unknown(`ps: ${commands.why}`);
  const words = commands.value.split("\n").map((line) => line.trim().split(/ +/));
  const commandLines = new Map(words.map(([pid, ...commandLine]) => [pid, commandLine]));
  const rows: Row[] = [];
  for (const line of named.value.trimEnd().split("\n")) {
    const [, pid, parent, state = "", elapsed = "", start, name = ""] = PS_ROW.exec(line) ?? [];
    if (start === undefined) return unknown("ps printed something other than a list of processes");
    if (state.startsWith("Z")) continue;
    rows.push({
      pid: Number(pid),
      parent: Number(parent),
      name: name.trim(),
      start,
      ageMs: elapsedMs(elapsed),
      inForeground: state.includes("+"),
      commandLine: () => commandLines.get(pid) ?? [],
      variable: () => undefined,
    });
  }
  return known(rows);
}

/** Reads ps's `[[dd-]hh:]mm:ss`. */
function elapsedMs(elapsed: string): number {
  const [seconds = 0, minutes = 0, hours = 0, days = 0] = elapsed.split(/[-:]/).reverse().map(Number);
  return days * DAY + hours * HOUR + minutes * MINUTE + seconds * SECOND;
}
