import type { Measured } from "../util/measured.js";
import type { Bridge } from "./tick.js";

/** What a source can tell of one session. Only the first five fields reach the journal. */
export interface SessionDetails {
  id: string;
  name?: string;
  /** In the source's own word. */
  status?: string;
  /** Changes when the process is replaced under the same id. */
  started?: string;
  /** An instant, a counter or a word that changes when the session works. */
  progress?: number | string;
  /** Absent when the source cannot say. */
  busy?: boolean;
  /** When it took on its status, where the source tells. */
  statusSince?: number;
  /** The agent's own process. */
  pid?: number;
  cwd?: string;
  /** When the fleet's own record says that it was launched. */
  launchedAt?: number;
  /** A place or a leftover file, which is a dead session only if a tick saw it alive. */
  mayBeVacant?: boolean;
  /** It lives on another host, with work of its own, and so is no part of this host's ticks. */
  isElsewhere?: boolean;
  /** A person started it in a terminal, so the fleet's daemon can neither reach nor restart it. */
  isInteractive?: boolean;
}

/** A session that the fleet lists: proven alive, proven gone, or neither. */
export type Session = SessionDetails & Liveness;

/** One look at a fleet. */
export interface Observation {
  /** `daemonGone` marks a `down` whose daemon is proven dead, and not merely hung or out of reach. */
  bridge: { state: Bridge; why?: string; daemonGone?: boolean };
  /** Set only when the daemon's health check failed. */
  unhealthy?: { outcome: "daemon-down" | "unreadable"; why: string };
  roster: Measured<Session[]>;
  /** The source has no word for busy, and a session's `progress` is all that shows its work. */
  progressOnly?: boolean;
  /** A sentence on what the roster lacks, though it has every live session. */
  unlisted?: string;
}

/** What every probe runs under. */
export interface ProbeContext {
  timeoutMs: number;
  cwd?: string;
  env?: Record<string, string | undefined>;
}

export type Liveness<OfTheLiving = unknown> =
  ({ state: "alive" } & OfTheLiving) | { state: "gone" | "unchecked"; why: string };
