import type { ProbeContext } from "../../model/observation.js";
import { describeNoServer } from "../../system/tmux.js";
import { known, type Measured, unknown } from "../../util/measured.js";
import { judgePane, type Occupant, type OccupiedPane, readPanes } from "../panes.js";
import type { Task, TaskRecord } from "./tasks.js";

const NOT_ON_SERVER = "its window is not on this tmux server, which may only be the wrong socket";

/** Whether a task is unchecked because its window was not found. */
export const lacksWindow = (why: string, socket: string | undefined): boolean =>
  why === NOT_ON_SERVER || why === describeNoServer(socket);

const unchecked = (why: string): Occupant => ({ state: "unchecked", why });

const isInLocalTmux = ({ remoteHost, backend }: TaskRecord): boolean => !remoteHost && backend === "tmux";

/** What each task's own window holds. */
export async function checkEndpoints(
  tasks: Task[],
  socket: string | undefined,
  context: ProbeContext,
): Promise<(Task & { endpoint: Occupant })[]> {
  const needsTmux = tasks.some(({ record }) => record.known && isInLocalTmux(record.value));
  const listed = needsTmux ? await readPanes(socket, context) : known([]);
  const panes = listed.known ? (listed.value ? known(listed.value) : unknown(describeNoServer(socket))) : listed;
  return tasks.map((task) => ({ ...task, endpoint: checkTask(task, panes) }));
}

function checkTask({ record }: Task, panes: Measured<OccupiedPane[]>): Occupant {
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
  const own = panes.value.filter((pane) => pane.window === window);
  const found = own.map((pane) => judgePane(pane, harness ? [harness] : []));
  return (
    found.find(({ state }) => state === "alive") ??
    found.find(({ state }) => state === "unchecked") ??
    found[0] ??
    unchecked(NOT_ON_SERVER)
  );
}
