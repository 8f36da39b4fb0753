import type { ProbeContext } from "../model/observation.js";
import { known, type Measured, unknown } from "../util/measured.js";
import { describeExit, runProbe } from "./probe.js";

export interface Pane {
  /** `session:window`, by name. */
  window: string;
  /** The pane's first process, usually a shell. */
  pid: number;
  /** Its process has ended, and `remain-on-exit` keeps the pane. */
  ended: boolean;
  /** The program in its foreground, as tmux sees it. */
  foreground: string;
}

const FORMAT = "#{pane_pid}\t#{pane_dead}\t#{pane_current_command}\t#{session_name}:#{window_name}";
const LINE = /^(\d+)\t([01])\t([^\t]*)\t(.+)$/;

export const isSocketPath = (socket: string): boolean => socket.includes("/");

/** The start of a tmux command line. `socket` is a path, or a name as for `tmux -L`. */
export function tmuxCommand(socket: string | undefined): string[] {
  return socket === undefined ? ["tmux"] : ["tmux", isSocketPath(socket) ? "-S" : "-L", socket];
}

/** Every pane of a server. Callers compare names themselves, since tmux's own `-t` matches by prefix. */
export async function listPanes(socket: string | undefined, context: ProbeContext): Promise<Measured<Pane[]>> {
  // Without -u, cron's locale turns the tabs into underscores.
  const result = await runProbe([...tmuxCommand(socket), "-u", "list-panes", "-a", "-F", FORMAT], context);
  if (!result.known) return unknown(`cannot ask tmux: ${result.why}`);
  const { code, stdout, stderr } = result.value;
  if (code === 0) return parsePanes(stdout);
  if (!/^(no server running|error connecting)/m.test(stderr)) return unknown(`tmux ${describeExit(code)}`);
  return unknown(`no tmux server answers on ${socket === undefined ? "the default socket" : `the socket ${socket}`}`);
}

function parsePanes(output: string): Measured<Pane[]> {
  const panes: Pane[] = [];
  for (const line of output.split("\n").filter(Boolean)) {
    const [, pid, ended, foreground = "", window] = LINE.exec(line) ?? [];
    if (window === undefined) return unknown("tmux printed something other than a list of panes");
    panes.push({ window, pid: Number(pid), ended: ended === "1", foreground });
  }
  return known(panes);
}
