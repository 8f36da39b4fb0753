import { basename } from "node:path";
import * as z from "zod/mini";
import type { Roster, Session } from "../../model/observation.js";
import { known, type Measured, unknown } from "../../util/measured.js";
import { call } from "./rpc.js";

const entry = z.object({
  // Ids pass 2^53, so one sent as a number would already have been rounded.
  TaskID: z.string().check(z.minLength(1)),
  Alive: z.boolean(),
  Idle: z.optional(z.boolean()),
  PID: z.optional(z.int().check(z.gte(0))),
  WorkDir: z.optional(z.string()),
  TotalWritten: z.optional(z.number()),
});
const listing = z.object({ Sessions: z.nullable(z.array(entry)) });

/** The sessions that the daemon or the supervisor holds; `null` if nobody listens on that socket. */
export async function askForSessions(socket: string, timeoutMs: number): Promise<Measured<Roster | null>> {
  const reply = await call(socket, "Daemon.ListSessions", listing, timeoutMs);
  if (!reply.known) return reply;
  if (reply.value === null) return known(null);
  const entries = reply.value.Sessions;
  if (entries === null) return unknown(`${basename(socket)} gave no list: the supervisor may not have answered`);
  return known({
    live: entries.filter(({ Alive }) => Alive).map(toSession),
    unchecked: [],
    gone: entries.filter(({ Alive }) => !Alive).map(toSession),
  });
}

function toSession({ TaskID, Alive, Idle, PID, WorkDir, TotalWritten }: z.output<typeof entry>): Session {
  const session = { id: TaskID, cwd: WorkDir };
  if (!Alive) return session;
  // Between two processes there is no start to record, or one restart would show as two.
  if (PID === 0) return { ...session, status: "restarting" };
  return {
    ...session,
    ...(Idle !== undefined && { status: Idle ? "idle" : "busy", busy: !Idle }),
    ...(PID !== undefined && { pid: PID, started: String(PID) }),
    progress: TotalWritten,
  };
}
