import * as z from "zod/mini";
import { text } from "../../model/config.js";
import type { Observation, ProbeContext, Session, SessionDetails } from "../../model/observation.js";
import { UNKNOWN } from "../../model/tick.js";
import { enclosingSocket, isSocketPath } from "../../system/tmux.js";
import { known } from "../../util/measured.js";
import { findSign, type SourceKind, usualFolder } from "../source.js";
import { judgeBridge } from "./bridge.js";
import { checkEndpoints } from "./endpoints.js";
import { findScriptsElsewhere, scriptPath, scriptVariables } from "./scripts.js";
import { countBacklog, latest, readActivity, readTasks, type Task } from "./tasks.js";

const schema = z.strictObject({
  type: z.literal("firstmate"),
  dir: z.optional(text),
  bin: z.optional(text),
  tmuxSocket: z.optional(text),
});
const home = { variable: "FM_HOME", folder: "firstmate" };

export type Settings = z.output<typeof schema> & { dir: string };

/** A firstmate home, read from its files and from tmux. A tick never runs its scripts: they can open ssh. */
export const firstmate = {
  type: "firstmate",
  schema,
  home,
  programs: ["tmux"],
  detect: () => findSign(home, { "drives-other-fleets": "state" }),
  setUp({ dir = usualFolder(home) }) {
    const tmuxSocket = enclosingSocket();
    const bin = findScriptsElsewhere(dir, usualFolder({ folder: home.folder }));
    return { type: "firstmate", dir, ...(bin && { bin }), ...(tmuxSocket && { tmuxSocket }) };
  },
  open(written, absolute) {
    const settings = { ...written, dir: absolute(written.dir ?? usualFolder(home)) };
    if (settings.bin) settings.bin = absolute(settings.bin);
    if (settings.tmuxSocket && isSocketPath(settings.tmuxSocket)) settings.tmuxSocket = absolute(settings.tmuxSocket);
    return {
      settings,
      variables: scriptVariables(settings),
      observe: (context) => observe(settings, context),
      countOpen: async () => countBacklog(settings.dir),
      triage: async (request) => (await import("./triage.js")).triage(settings, request),
      logs: [],
      restart: [scriptPath(settings, "fm-control.sh"), "{session}", "relaunch", "--note", "{note}"],
      advice: [
        [/backlog\.md/, 'Keep open items under "## In flight" or "## Queued" there, or set "open" in the config.'],
        [/long turn/, "This passes when firstmate's watcher next runs."],
        [/tmux (server|exited|printed)/, `Start the fleet's tmux server, or set "source.tmuxSocket" in the config.`],
      ],
    };
  },
} satisfies SourceKind<z.output<typeof schema>>;

async function observe({ dir, tmuxSocket }: Settings, context: ProbeContext): Promise<Observation> {
  const tasks = readTasks(dir);
  if (!tasks.known) return { bridge: { state: UNKNOWN, why: tasks.why }, roster: tasks };
  const [bridge, checked] = await Promise.all([
    judgeBridge(dir, tasks.value.length > 0, context),
    checkEndpoints(tasks.value, tmuxSocket, context),
  ]);
  const sessions = checked.map(({ endpoint, ...task }): Session => {
    if (endpoint.state !== "alive") return { ...describe(task), ...endpoint };
    const { pid, start } = endpoint.agent;
    return { ...describe(task), ...activity(dir, task.id), pid, started: start, state: "alive" };
  });
  return { bridge, roster: known(sessions) };
}

function describe({ id, record }: Task): SessionDetails {
  // With no name and no folder, it is one that could hold any worktree.
  if (!record.known) return { id };
  const { worktree, remoteHost, kind, launchedAt } = record.value;
  const isElsewhere = remoteHost !== undefined && kind === "secondmate";
  return { id, name: id, cwd: remoteHost ? undefined : worktree, launchedAt, isElsewhere };
}

function activity(home: string, id: string): Pick<Session, "status" | "busy" | "progress"> {
  const { busy, changedAt, turnEndedAt } = readActivity(home, id);
  const status = busy === undefined ? undefined : busy ? "busy" : "idle";
  return { status, busy, progress: latest(changedAt, turnEndedAt) };
}
