import type { Cause } from "./causes.js";

// These types are the allow-list: nothing else of a transcript leaves its reader, and no field holds free text.

/** A line of the transcript. */
export interface Point {
  at: number;
  line: number;
  /** The line's own id, which a fork's copy of it keeps. */
  id?: string;
}

/** How an agent's work came to rest. */
export interface Halt extends Point {
  cause: Cause;
  /** In the reader's own words, such as "HTTP 529". */
  detail?: string;
  /** When a usage limit was to lift. */
  resetAt?: number;
  /** The client had not given up yet. */
  retrying?: boolean;
}

/** Work with no long silence or failure in it. The agent is then stopped until its next stint starts. */
export interface Stint {
  start: Point;
  halt: Halt;
  /** The model never answered: it is an attempt, and no work. */
  isFruitless?: boolean;
}

/** `killed` and `stopped` befell the job; `cancelled` is the agent's own doing. */
export type JobStatus = "completed" | "failed" | "killed" | "stopped" | "cancelled";

/** Something that an agent left running in the background. Either end of it can be missing. */
export interface BackgroundJob {
  id: string;
  start?: Point;
  end?: Point & { status: JobStatus };
  /** After this it could have ended with no line to say so. */
  watchedUntil?: number;
}

/** One file: a session's own agent, or one of its subagents. */
export interface Transcript {
  file: string;
  session: string;
  /** Set for a subagent: the session, or the other subagent, that it works for. */
  parent?: string;
  /** The name of the project's folder. */
  project?: string;
  stints: Stint[];
  jobs: BackgroundJob[];
}

/** A session whose process is running now. */
export interface LiveSession {
  /** As its transcript has it. */
  session: string;
  pid: number;
  /** The start of its process, as a tick records it. */
  started?: string;
}
