import { existsSync } from "node:fs";
import { basename } from "node:path";
import * as z from "zod/mini";
import type { Session } from "../../model/observation.js";
import { describeError, errorCode } from "../../system/errors.js";
import { OUTPUT_LIMIT } from "../../system/probe.js";
import { MIB } from "../../system/read-file.js";
import { tooLargeToParse } from "../../system/read-json.js";
import { formatDuration } from "../../util/duration.js";
import { known, type Measured, unknown } from "../../util/measured.js";
import { parseJsonAs } from "../../util/validation.js";

/** Only these are safe to call: some of the daemon's other reads delete what they return. */
type Method = "Daemon.Ping" | "Daemon.ListSessions";

// A longer path is cut short without a word, and a live daemon would then look absent.
const LONGEST_PATH = process.platform === "linux" ? 107 : 103;
const NEWLINE = 0x0a;
const envelope = z.object({ id: z.literal(1), result: z.optional(z.unknown()), error: z.optional(z.unknown()) });

/** Makes one call. `null` means that nobody listens: the socket is missing, or refuses. */
export async function call<Schema extends z.ZodMiniType>(
  socket: string,
  method: Method,
  schema: Schema,
  timeoutMs: number,
): Promise<Measured<z.output<Schema> | null>> {
  const failed = (why: string) => unknown(`${basename(socket)}: ${why}`);
  // The leading R asks for JSON-RPC on a socket that also serves terminal streams.
  const line = await exchange(socket, `R${JSON.stringify({ method, params: [{}], id: 1 })}\n`, timeoutMs);
  if (!line.known) return failed(line.why);
  if (line.value === null) return known(null);
  const excess = tooLargeToParse(line.value);
  if (excess) return failed(`sent ${excess}`);
  const reply = parseJsonAs(envelope, line.value);
  if (reply?.error) return failed(`${method} returned an error`);
  const result = z.safeParse(schema, reply?.result);
  return result.success ? known(result.data) : failed(`the reply to ${method} has an unknown shape`);
}

async function exchange(path: string, request: string, timeoutMs: number): Promise<Measured<string | null>> {
  if (Buffer.byteLength(path) > LONGEST_PATH) {
    return existsSync(path) ? unknown("its path is too long for a socket") : known(null);
  }
  const socket = process.getBuiltinModule("node:net").connect({ path });
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const timer = setTimeout(() => settle(unknown(`timed out after ${formatDuration(timeoutMs)}`)), timeoutMs);

    function settle(result: Measured<string | null>): void {
      clearTimeout(timer);
      socket.destroy();
      resolve(result);
    }

    socket.on("data", (chunk: Buffer) => {
      const end = chunk.indexOf(NEWLINE);
      chunks.push(end < 0 ? chunk : chunk.subarray(0, end));
      size += chunk.length;
      if (size > OUTPUT_LIMIT) settle(unknown(`sent more than ${OUTPUT_LIMIT / MIB} MiB`));
      else if (end >= 0) settle(known(Buffer.concat(chunks).toString()));
    });
    socket.on("error", (error) => {
      const nobodyListens = ["ENOENT", "ECONNREFUSED"].includes(errorCode(error) ?? "");
      settle(nobodyListens ? known(null) : unknown(describeError(error)));
    });
    socket.on("close", () => settle(unknown("closed without an answer")));
    socket.write(request);
  });
}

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
export async function askForSessions(socket: string, timeoutMs: number): Promise<Measured<Session[] | null>> {
  const reply = await call(socket, "Daemon.ListSessions", listing, timeoutMs);
  if (!reply.known) return reply;
  if (reply.value === null) return known(null);
  const entries = reply.value.Sessions;
  if (entries === null) return unknown(`${basename(socket)} gave no list: the supervisor may not have answered`);
  return known(entries.map(toSession));
}

function toSession({ TaskID, Alive, Idle, PID, WorkDir, TotalWritten }: z.output<typeof entry>): Session {
  const session = { id: TaskID, cwd: WorkDir, state: "alive" } as const;
  if (!Alive) return { ...session, state: "gone", why: "the daemon lists it as not alive" };
  // Between two processes there is no start to record, or one restart would show as two.
  if (PID === 0) return { ...session, status: "restarting" };
  return {
    ...session,
    ...(Idle !== undefined && { status: Idle ? "idle" : "busy", busy: !Idle }),
    ...(PID !== undefined && { pid: PID, started: String(PID) }),
    progress: TotalWritten,
  };
}
