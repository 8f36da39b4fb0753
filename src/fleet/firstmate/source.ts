import type { SourceOf } from "../../model/config.js";
import { emptyRoster, type Observation, type ProbeContext, type Session } from "../../model/observation.js";
import { UNKNOWN } from "../../model/tick.js";
import { known } from "../../util/measured.js";
import type { FleetSource } from "../source.js";
import { latest, readActivity } from "./activity.js";
import { countBacklog } from "./backlog.js";
import { judgeBridge } from "./bridge.js";
import { checkEndpoints } from "./endpoints.js";
import { scriptPath, scriptVariables } from "./scripts.js";
import { readTasks, type Task } from "./tasks.js";

/** A firstmate home, read from its files and from tmux. Its scripts are never run: they can open ssh. */
export function firstmateSource(settings: SourceOf<"firstmate">): FleetSource {
  return {
    observe: (context) => observe(settings, context),
    countOpen: async () => countBacklog(settings.dir),
    logs: [],
    variables: () => scriptVariables(settings),
    restart: [scriptPath(settings, "fm-control.sh"), "{session}", "relaunch", "--note", "{note}"],
  };
}

async function observe({ dir, tmuxSocket }: SourceOf<"firstmate">, context: ProbeContext): Promise<Observation> {
  const tasks = readTasks(dir);
  if (!tasks.known) return { bridge: { state: UNKNOWN, why: tasks.why }, roster: tasks };
  const [bridge, checked] = await Promise.all([
    judgeBridge(dir, tasks.value.length > 0, context),
    checkEndpoints(tasks.value, tmuxSocket, context),
  ]);
  const roster = emptyRoster();
  for (const { endpoint, ...task } of checked) {
    const session = describe(task);
    if (endpoint.state === "alive") {
      roster.live.push({
        ...session,
        ...activity(dir, task.id),
        pid: endpoint.agent.pid,
        started: endpoint.agent.start,
      });
    } else if (endpoint.state === "gone") roster.gone.push(session);
    else roster.unchecked.push({ ...session, why: endpoint.why });
  }
  return { bridge, roster: known(roster) };
}

function describe({ id, record }: Task): Session {
  // With no name and no folder, it is one that could hold any worktree.
  if (!record.known) return { id };
  const { worktree, remoteHost, launchedAt } = record.value;
  return { id, name: id, cwd: remoteHost ? undefined : worktree, launchedAt };
}

function activity(home: string, id: string): Pick<Session, "status" | "busy" | "progress"> {
  const { busy, changedAt, turnEndedAt } = readActivity(home, id);
  const status = busy === undefined ? undefined : busy ? "busy" : "idle";
  return { status, busy, progress: latest(changedAt, turnEndedAt) };
}
