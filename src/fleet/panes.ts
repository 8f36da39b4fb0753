import type { Liveness, ProbeContext } from "../model/observation.js";
import { familyOf, type RunningProcess, readProcessTree } from "../system/process-tree.js";
import { listPanes, type Pane } from "../system/tmux.js";
import { known, type Measured } from "../util/measured.js";
import { isAgent, isShell, isShellName, shellTask } from "./programs.js";

/** A pane with all that runs in it, the nearest first. There is nothing if its process cannot be seen from here. */
export type OccupiedPane = Pane & { processes: RunningProcess[] };

/** What a pane holds. */
export type Occupant = Liveness<{ agent: RunningProcess }>;

/** Every pane of a tmux server, from one listing of panes and one of processes; `null` if no server answers. */
export async function readPanes(
  socket: string | undefined,
  context: ProbeContext,
): Promise<Measured<OccupiedPane[] | null>> {
  const panes = await listPanes(socket, context);
  if (!panes.known) return panes;
  if (!panes.value) return known(null);
  // The processes are read second, so that every pane that was listed has had its process started.
  const tree = await readProcessTree(context);
  if (!tree.known) return tree;
  return known(
    panes.value.map((pane) => {
      const root = tree.value.get(pane.pid);
      return { ...pane, processes: root ? familyOf(root) : [] };
    }),
  );
}

/**
 * An agent at any depth is alive. Without one, the foreground process group decides: what opened the shell that
 * now waits there, such as a worktree manager, stays when the agent dies. `otherAgents` adds to the known names.
 */
export function judgePane(pane: OccupiedPane, otherAgents: readonly string[] = []): Occupant {
  if (pane.ended) return { state: "gone", why: "the process in its window has ended" };
  if (pane.processes.length === 0) {
    return { state: "unchecked", why: "the process in its window cannot be seen from here" };
  }
  const agent = pane.processes.find((member) => isAgent(member, otherAgents));
  if (agent) return { state: "alive", agent };
  const foreground = pane.processes.filter(({ inForeground }) => inForeground);
  // A script may be an agent's wrapper. And tmux can see a foreground program that /proc hides from us.
  const onlyShells = foreground.every((member) => isShell(member) && shellTask(member) !== "script");
  if (foreground.length > 0 && onlyShells && isShellName(pane.foreground)) {
    return { state: "gone", why: "its window has fallen back to a shell" };
  }
  return {
    state: "unchecked",
    why: "its window runs an unfamiliar program, which may be the agent under another name",
  };
}
