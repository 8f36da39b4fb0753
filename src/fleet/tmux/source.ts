import { readdirSync } from "node:fs";
import * as z from "zod/mini";
import { text } from "../../model/config.js";
import type { Observation, ProbeContext } from "../../model/observation.js";
import { absoluteSocket, describeNoServer, enclosingSocket, socketFolder } from "../../system/tmux.js";
import { maxBy } from "../../util/collections.js";
import { unlessThrown } from "../../util/failure.js";
import { known, unknown } from "../../util/measured.js";
import { readPanes } from "../panes.js";
import { type SourceKind, unobservable } from "../source.js";
import { sessionsIn } from "./sessions.js";

const schema = z.strictObject({
  type: z.literal("tmux"),
  socket: z.optional(text),
  programs: z.optional(z.array(text)),
});
export type Settings = z.output<typeof schema>;

/** Agents in the panes of a tmux server. No screen is read. */
export const tmux = {
  type: "tmux",
  schema,
  programs: ["tmux"],
  async findAgents({ socket: typed, programs, absolute }, context) {
    const named = absoluteSocket(typed, absolute);
    const servers = await Promise.all(
      (named ? [named] : knownSockets()).map(async (socket) => {
        const { roster } = await observe({ type: "tmux", socket, programs }, context);
        return { socket, agents: roster.known ? roster.value.filter(({ state }) => state === "alive").length : 0 };
      }),
    );
    const hosting = servers.filter(({ agents }) => agents > 0);
    const best = hosting.find(({ socket }) => socket === enclosingSocket()) ?? maxBy(hosting, ({ agents }) => agents);
    return best && { socket: best.socket };
  },
  setUp: ({ socket = enclosingSocket(), programs, absolute }) => ({
    type: "tmux",
    socket: absoluteSocket(socket, absolute),
    programs,
  }),
  open(written, absolute) {
    const settings = { ...written, socket: absoluteSocket(written.socket, absolute) };
    return {
      settings,
      observe: (context) => observe(settings, context),
      triage: async () => (await import("./triage.js")).triage(settings),
      logs: [],
      mayOwnAnyTranscript: true,
      adviceIfEmpty: 'No pane runs a known agent. If yours is running, add its name to "source.programs".',
      advice: [
        [/tmux (server|exited|printed)/, `Start the fleet's tmux server, or set "source.socket" in the config.`],
      ],
    };
  },
} satisfies SourceKind<Settings>;

// A server that does not answer may only be the wrong one, so its sessions are unknown, and not none.
async function observe({ socket, programs }: Settings, context: ProbeContext): Promise<Observation> {
  const panes = await readPanes(socket, context);
  if (!panes.known) return unobservable(panes.why);
  if (panes.value) return { bridge: { state: "up" }, roster: known(sessionsIn(panes.value, programs)) };
  const why = describeNoServer(socket);
  return { bridge: { state: "down", why }, roster: unknown(why) };
}

/** The server that this shell runs in, and those that `tmux -L` would find. */
function knownSockets(): string[] {
  const own = enclosingSocket();
  const named = unlessThrown(() => readdirSync(socketFolder())) ?? [];
  return own ? [own, ...named] : named;
}
