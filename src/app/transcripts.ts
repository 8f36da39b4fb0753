import { fleetMembers, type Members } from "../analysis/agents/members.js";
import { agentsOf } from "../analysis/agents/sessions.js";
import { explainStalls } from "../analysis/agents/timeline.js";
import type { TimelineDraft } from "../analysis/timeline/timelines.js";
import { agentHomes } from "../fleet/agent-homes.js";
import { probeContext } from "../fleet/measure.js";
import { transcriptFilesUnder, UUIDS } from "../logs/transcripts/folders.js";
import { TRANSCRIPT_WORK } from "../logs/transcripts/read-one.js";
import type { Config } from "../model/config.js";
import type { TickRow } from "../model/records.js";
import type { LiveSession } from "../model/transcript.js";
import { unlessThrown } from "../util/failure.js";
import { systemZoneName } from "../util/time.js";

/** Every transcript of this account, and the sessions among them that are running. */
export async function findTranscripts(config: Config) {
  const { folders, liveSessions } = agentHomes(config.source);
  const paths = folders.flatMap((folder) => transcriptFilesUnder(folder));
  return { folders, paths, live: paths.length > 0 ? await liveSessions(probeContext(config)) : [] };
}

/** A session's id is in the name of its transcript, and in the folder of its subagents'. */
export const filesOfMembers = (paths: string[], members: Members): string[] =>
  paths.filter((path) => path.match(UUIDS)?.some((session) => members(session)));

/** The transcripts of some of the fleet's sessions, as they stand. One that cannot be read is left out. */
export async function transcriptsOfFleet(config: Config, membersOf: (live: LiveSession[]) => Members) {
  const { paths, live } = await findTranscripts(config);
  const members = membersOf(live);
  const options = { minSilenceMs: config.minSilenceMs, zone: systemZoneName(), now: Date.now() };
  const transcripts = filesOfMembers(paths, members).flatMap(
    (path) => unlessThrown(() => TRANSCRIPT_WORK.run({ ...options, path }))?.transcript ?? [],
  );
  return { transcripts, live, agents: agentsOf(transcripts, members, { ...options, live }) };
}

/** The transcripts of the sessions in these ticks. */
export function transcriptsBeside(config: Config, ticks: TickRow[]) {
  const journals = [{ label: "", host: null, fleet: null, ticks }];
  return transcriptsOfFleet(config, (live) => fleetMembers({ journals, logs: [], actions: [], live }));
}

/** Names the causes of a journal's stalls, from the transcripts of the sessions in its last tick. */
export async function stallExplainer(config: Config, ticks: TickRow[]): Promise<(draft: TimelineDraft) => void> {
  const { agents } = await transcriptsBeside(config, ticks.slice(-1));
  return (draft) => explainStalls(draft, agents, config.minSilenceMs);
}
