import type { Measured } from "../util/measured.js";
import type { Command } from "./config.js";
import type { Facts } from "./facts.js";
import type { Observation, ProbeContext, Session } from "./observation.js";

/** The configured fleet, ready to be measured. Measuring changes nothing, and reports trouble as unknown. */
export interface Source {
  /** Its part of the config, with the defaults filled in and the paths absolute. */
  settings: { type: string; dir?: string; socket?: string };
  observe(context: ProbeContext): Promise<Observation>;
  /** The fleet's own count of open items, where it keeps one. */
  countOpen?(context: ProbeContext): Promise<Measured<number>>;
  /** Sessions that can hold a worktree without being in the roster, such as interactive ones. */
  outsiders?(context: ProbeContext): Promise<Measured<Session[]>>;
  /** Prepares one triage. Import that code lazily, from `./triage.js`: the build keeps it out of the recorder. */
  triage?(request: TriageRequest): Promise<AddFacts>;
  /** Its probes are commands in the config, so a failure is the user's to look into. */
  isUserDefined?: boolean;
  /** Set when the daemon brings a dead session back by itself: how long that can take. */
  respawnsWithinMs?: number;
  /** The logs that a bare `analyze` reads beside the journal. They need not exist. */
  logs: string[];
  /** Its sessions are tied to transcripts only while they run, so any transcript of the account may be one of theirs. */
  mayOwnAnyTranscript?: boolean;
  /** The default for `revive.launch`. */
  launch?: Command;
  /** The default for `restart`. */
  restart?: Command;
  /** What the fleet's own commands need in their environment to reach this fleet, and not another. */
  variables?: Record<string, string>;
  advice?: Advice[];
  /** What to check when a trial finds no session. */
  adviceIfEmpty?: string;
}

/** What to do about a `?` whose reason matches. */
export type Advice = [reason: RegExp, advice: string];

export interface TriageRequest {
  context: ProbeContext;
  /** Run the fleet's own state command, which may open ssh. */
  askFleet: boolean;
  /** The command line that would do so for a worker. */
  askFleetLine(id: string): string;
}

/** Adds what only this source knows of a worker to what every source tells. */
export type AddFacts = (general: Facts, session: Session) => Facts | Promise<Facts>;
