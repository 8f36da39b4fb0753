import type { State } from "./state.js";

export interface CauseTraits {
  /** Why a gap happened, as a sentence without its capital and full stop. */
  says: string;
  /** Of several causes at a gap's onset, the highest names it. */
  precedence: number;
  /** The states of a gap that it can account for. */
  explains: readonly State[];
  /** What a tick must see to end it, when the log lacks the line that does. */
  endsWith?: "bridge" | "work";
  /** Part of normal life, and no finding. */
  routine?: boolean;
}

const DOWN = ["quiet", "unknown", "silent"] as const;
const ANY = [...DOWN, "stalled", "unobserved"] as const;

const TABLE = {
  reboot: { says: "the host rebooted", precedence: 9, explains: [...DOWN, "unobserved"] },
  shutdown: { says: "the daemon had shut down", precedence: 7, explains: DOWN, endsWith: "bridge" },
  crash: { says: "the daemon had died without a shutdown", precedence: 7, explains: DOWN, endsWith: "bridge" },
  login: { says: "the login had expired", precedence: 6, explains: ["stalled", "silent"], endsWith: "work" },
  sleep: { says: "the host was asleep", precedence: 2, explains: ANY },
  clock: { says: "the host was paused, or its clock was moved", precedence: 2, explains: ["unobserved"] },
  recorder: { says: "the host was awake, but the recorder did not run", precedence: 1, explains: ["unobserved"] },
} satisfies Record<string, CauseTraits>;

export type Cause = keyof typeof TABLE;

/** Every cause of a gap. A new one is a row here, and a rule in the format that logs it. */
export const CAUSES: Record<Cause, CauseTraits> = TABLE;
export const CAUSE_NAMES = Object.keys(TABLE) as Cause[];
