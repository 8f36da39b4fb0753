import type { Liveness, ProbeContext } from "../../model/observation.js";
import { familyOf, type ProcessTree, type RunningProcess, readProcessTree } from "../../system/process-tree.js";
import { listPanes, type Pane } from "../../system/tmux.js";
import { type Measured, unknown } from "../../util/measured.js";
import { isAgent, isShell, isShellName, shellTask } from "../programs.js";
import type { Task, TaskRecord } from "./tasks.js";

/** What a task's own window holds. */
export type Endpoint = Liveness<{ agent: RunningProcess }>;

const unchecked = (why: string): Endpoint => ({ state: "unchecked", why });

const isInLocalTmux = ({ remoteHost, backend }: TaskRecord): boolean => !remoteHost && backend === "tmux";

/** Checks every task against one listing of panes and one of processes. */
export async function checkEndpoints(
  tasks: Task[],
  socket: string | undefined,
  context: ProbeContext,
): Promise<(Task & { endpoint: Endpoint })[]> {
  const needsTmux = tasks.some(({ record }) => record.known && isInLocalTmux(record.value));
  const panes = needsTmux ? await listPanes(socket, context) : unknown("no task runs in tmux");
  // The processes are read second, so that every pane that was listed has had its process started.
  const processes = panes.known ? await readProcessTree(context) : panes;
  return tasks.map((task) => ({ ...task, endpoint: checkTask(task, panes, processes) }));
}

function checkTask({ record }: Task, panes: Measured<Pane[]>, processes: Measured<ProcessTree>): Endpoint {
  if (!record.known) return unchecked(record.why);
  const { remoteHost, backend, window, harness } = record.value;
  if (remoteHost) return unchecked("it runs on another host");
  if (backend !== "tmux") {
    // The reason reaches the journal, so a value that is no plain name is not quoted.
    return unchecked(
      `its backend${/^[a-z]{1,12}$/.test(backend) ? `, ${backend},` : ""} cannot be checked from outside`,
    );
  }
  if (!window) return unchecked("its record names no window");
  if (!panes.known) return unchecked(panes.why);
  if (!processes.known) return unchecked(processes.why);
  const own = panes.value.filter((pane) => pane.window === window);
  const found = own.map((pane) => checkPane(pane, processes.value, harness));
  return (
    found.find(({ state }) => state === "alive") ??
    found.find(({ state }) => state === "unchecked") ??
    found[0] ??
    unchecked("its window is not on this tmux server, which may only be the wrong socket")
  );
}

function checkPane(pane: Pane, processes: ProcessTree, harness: string | undefined): Endpoint {
  if (pane.ended) return { state: "gone", why: "the process in its window has ended" };
  const root = processes.get(pane.pid);
  if (!root) return unchecked("the process in its window cannot be seen from here");
  const family = familyOf(root);
  const agent = family.find((member) => isAgent(member, harness));
  if (agent) return { state: "alive", agent };
  // A script may be an agent's wrapper. And tmux can see a foreground program that /proc hides from us.
  const onlyShells = family.every((member) => isShell(member) && shellTask(member) !== "script");
  if (onlyShells && isShellName(pane.foreground)) return { state: "gone", why: "its window holds only a shell" };
  return unchecked("its window runs an unfamiliar program, which may be the agent under another name");
}
