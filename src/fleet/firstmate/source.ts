import * as z from "zod/mini";
import { text } from "../../model/config.js";
import type { Observation, ProbeContext, Session, SessionDetails } from "../../model/observation.js";
import { UNKNOWN } from "../../model/tick.js";
import { absoluteSocket, enclosingSocket } from "../../system/tmux.js";
import { formatDuration, SECOND } from "../../util/duration.js";
import { known } from "../../util/measured.js";
import { findSign, type SourceKind, usualFolder } from "../source.js";
import { checkEndpoints } from "./endpoints.js";
import { checkLock, touchedAt } from "./home.js";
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
    settings.tmuxSocket &&= absoluteSocket(settings.tmuxSocket, absolute);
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

const FRESH_FOR = 300 * SECOND;

/** The beacon decides, not the lock: the watcher exits at each wake, and a hung one keeps its lock. */
async function judgeBridge(home: string, hasTasks: boolean, context: ProbeContext): Promise<Observation["bridge"]> {
  const beacon = touchedAt(home, "state/.last-watcher-beat");
  if (!beacon.known) return { state: UNKNOWN, why: beacon.why };
  const age = beacon.value === null ? undefined : Date.now() - beacon.value;
  if (age !== undefined && age < -FRESH_FOR) return { state: UNKNOWN, why: "the beacon is dated in the future" };
  if (age !== undefined && age <= FRESH_FOR) return { state: "up" };
  if (!hasTasks) return { state: "idle" };

  const stale = age === undefined ? "there is no beacon" : `the beacon is ${formatDuration(age)} old`;
  const watcher = await checkLock(home, "state/.watch.lock", context);
  if (!watcher.known) return { state: UNKNOWN, why: `${stale}; ${watcher.why}` };
  if (!watcher.value) return { state: UNKNOWN, why: `${stale} and no watcher holds the lock, as in a long turn` };
  if (watcher.value.state === "alive") return { state: "down", why: `the watcher is hung: it runs, but ${stale}` };
  const daemonGone = watcher.value.state === "gone";
  const fate = daemonGone ? "gone" : "hung or gone";
  return { state: "down", why: `the watcher is ${fate}: ${stale}, and ${watcher.value.why}`, daemonGone };
}
