// Where Claude Code and Codex keep their transcripts, and which of their sessions are running. Nothing is written.
import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import type { ProbeContext } from "../model/observation.js";
import type { Source } from "../model/source.js";
import type { LiveSession } from "../model/transcript.js";
import { processStart } from "../system/process-start.js";
import { unlessThrown } from "../util/failure.js";
import { listSessionPids, readSessionFile } from "./claude/files.js";
import { claude } from "./claude/source.js";
import { checkProcess } from "./liveness.js";
import { usualFolder } from "./source.js";

const OPEN_ROLLOUT = /\/rollout-[\dT-]{19}-([\da-f-]{36})[\w-]*\.jsonl$/;

export interface AgentHomes {
  /** The folders under which transcripts lie. They need not exist. */
  folders: string[];
  liveSessions(context: ProbeContext): Promise<LiveSession[]>;
}

export function agentHomes(source: Source | undefined): AgentHomes {
  const ofClaude = (source?.settings.type === claude.type && source.settings.dir) || usualFolder(claude.home);
  const ofCodex = usualFolder({ variable: "CODEX_HOME", folder: ".codex" });
  return {
    folders: [join(ofClaude, "projects"), join(ofCodex, "sessions"), join(ofCodex, "archived_sessions")],
    liveSessions: async (context) => [
      ...(await liveClaudeSessions(ofClaude, context)),
      ...(existsSync(ofCodex) ? await liveCodexSessions(context) : []),
    ],
  };
}

/** A session that is not found is not known to be alive, which is all that is claimed. */
const orNone = <Item>(read: () => Item[]): Item[] => unlessThrown(read) ?? [];

async function liveClaudeSessions(dir: string, context: ProbeContext): Promise<LiveSession[]> {
  const live: LiveSession[] = [];
  const pids = listSessionPids(dir);
  for (const pid of pids.known ? pids.value : []) {
    const file = readSessionFile(dir, pid);
    if (!file.known || !file.value?.data.sessionId) continue;
    const { sessionId: session, procStart } = file.value.data;
    const { state } = await checkProcess({ pid, procStart, writtenAt: file.value.modifiedAt }, context);
    if (state === "alive") live.push({ session, pid, started: procStart });
  }
  return live;
}

/** Codex holds its rollout open, which only Linux shows at little cost. */
async function liveCodexSessions(context: ProbeContext): Promise<LiveSession[]> {
  const live: LiveSession[] = [];
  for (const pid of orNone(() => readdirSync("/proc").map(Number).filter(Boolean))) {
    const isCodex = unlessThrown(() => readFileSync(`/proc/${pid}/comm`, "utf8"))?.startsWith("codex");
    const descriptors = isCodex ? orNone(() => readdirSync(`/proc/${pid}/fd`)) : [];
    for (const path of descriptors.flatMap((fd) => orNone(() => [readlinkSync(`/proc/${pid}/fd/${fd}`)]))) {
      const [, session] = OPEN_ROLLOUT.exec(path) ?? [];
      if (!session) continue;
      const start = await processStart(pid, context);
      if (start.known && start.value) live.push({ session, pid, started: start.value });
    }
  }
  return live;
}
