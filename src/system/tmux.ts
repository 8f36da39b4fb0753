import { join } from "node:path";
import type { ProbeContext } from "../model/observation.js";
import { SECOND } from "../util/duration.js";
import { known, type Measured, unknown } from "../util/measured.js";
import { describeExit, runProbe } from "./probe.js";

export interface Pane {
  /** Such as `%3`. It is never reused while the server runs. */
  id: string;
  /** `session:window`, by name. */
  window: string;
  /** Its number within the window. */
  index: number;
  /** The pane's first process, usually a shell. */
  pid: number;
  /** Its process has ended, and `remain-on-exit` keeps the pane. */
  ended: boolean;
  /** The program in its foreground, as tmux sees it. */
  foreground: string;
  /** When anything was last printed in its window, to the second. tmux keeps no such time for a single pane. */
  activeAt: number;
  /** Such as `@2`. */
  windowId: string;
  windowIndex: number;
  /** Its window's name follows the program or the title in it, and was given by nobody. */
  isAutoNamed: boolean;
  /** Its terminal device. */
  tty: string;
}

const FIELDS = [
  "pane_id",
  "pane_index",
  "pane_pid",
  "pane_dead",
  "window_activity",
  "window_id",
  "window_index",
  "automatic-rename",
  "pane_tty",
  "pane_current_command",
] as const;
const FORMAT = [...FIELDS.map((field) => `#{${field}}`), "#{session_name}:#{window_name}"].join("\t");
const LINE = /^%\d+\t\d+\t\d+\t[01]\t\d+\t@\d+\t\d+\t\w*\t[^\t]*\t[^\t]*\t.+$/;

const isSocketPath = (socket: string) => socket.includes("/");

/** Where the sockets that have names are. */
export const socketFolder = (): string => join(process.env.TMUX_TMPDIR || "/tmp", `tmux-${process.getuid?.()}`);

export const socketPath = (socket: string): string => (isSocketPath(socket) ? socket : join(socketFolder(), socket));

/** A socket as it means the same from any folder. A name stays a name. */
export const absoluteSocket = (socket: string | undefined, absolute: (path: string) => string): string | undefined =>
  socket && isSocketPath(socket) ? absolute(socket) : socket;

/** The start of a tmux command line. `socket` is a path, or a name as for `tmux -L`. */
export function tmuxCommand(socket: string | undefined): string[] {
  return socket === undefined ? ["tmux"] : ["tmux", isSocketPath(socket) ? "-S" : "-L", socket];
}

/** Inside tmux, $TMUX picks the server. Cron has no such variable, and would ask another one. */
export const enclosingSocket = (): string | undefined => process.env.TMUX?.replace(/,[^,]*,[^,]*$/, "") || undefined;

export const describeNoServer = (socket: string | undefined): string =>
  `no tmux server answers on ${socket === undefined ? "the default socket" : `the socket ${socket}`}`;

/**
 * Every pane of a server, or `null` if none answers.
 * Callers compare names themselves, since tmux's own `-t` matches by prefix.
 */
export async function listPanes(socket: string | undefined, context: ProbeContext): Promise<Measured<Pane[] | null>> {
  // Without -u, cron's locale turns the tabs into underscores.
  const result = await runProbe([...tmuxCommand(socket), "-u", "list-panes", "-a", "-F", FORMAT], context);
  if (!result.known) return unknown(`cannot ask tmux: ${result.why}`);
  const { code, stdout, stderr } = result.value;
  if (code === 0) return parsePanes(stdout);
  // Any other error in connecting, such as a denied permission, leaves it open whether a server runs.
  const isAbsent = /^(no server running|error connecting .*\((No such file or directory|Connection refused)\))/m;
  return isAbsent.test(stderr) ? known(null) : unknown(`tmux ${describeExit(code)}`);
}

function parsePanes(output: string): Measured<Pane[]> {
  const lines = output.split("\n").filter(Boolean);
  if (!lines.every((line) => LINE.test(line))) return unknown("tmux printed something other than a list of panes");
  return known(lines.map((line) => paneOf(line.split("\t"))));
}

function paneOf(values: string[]): Pane {
  const field = (name: (typeof FIELDS)[number]) => values[FIELDS.indexOf(name)] ?? "";
  return {
    id: field("pane_id"),
    window: values.slice(FIELDS.length).join("\t"),
    index: Number(field("pane_index")),
    pid: Number(field("pane_pid")),
    ended: field("pane_dead") === "1",
    foreground: field("pane_current_command"),
    activeAt: Number(field("window_activity")) * SECOND,
    windowId: field("window_id"),
    windowIndex: Number(field("window_index")),
    isAutoNamed: field("automatic-rename") === "1",
    tty: field("pane_tty"),
  };
}
