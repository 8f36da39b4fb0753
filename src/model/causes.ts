import type { State } from "./state.js";

export interface CauseTraits {
  /** Why a gap or a stop happened, as a sentence without its capital and full stop. */
  says: string;
  /** The same, to follow "pm2 restarted web" or "web stopped". */
  phrase: string;
  /** Of several causes at a gap's onset, the highest names it. */
  precedence: number;
  /** The states of a gap that it can account for when it merely coincides with the onset. */
  explains?: readonly State[];
  /** What a tick must see to end it, when the log lacks the line that does. */
  endsWith?: "bridge" | "work";
  /** A kick or a stop with this cause is part of normal life, and no finding. */
  routine?: boolean;
  /** A stop with this cause is listed however short it is, and is a finding even if it never ends. */
  failure?: boolean;
  /** It ends a process that meant to go on, so a service that does not come back from it was not put away. */
  kills?: boolean;
}

const DOWN = ["quiet", "unknown", "silent"] as const;
const STALL = { explains: ["stalled", "silent"], endsWith: "work" } as const;

// biome-ignore format: a row to a line
const TABLE = {
  reboot:          { precedence: 90, says: "the host rebooted", phrase: "in a reboot", explains: [...DOWN, "unobserved"], endsWith: "bridge" },
  shutdown:        { precedence: 80, says: "the daemon had shut down", phrase: "in a shutdown", explains: DOWN, endsWith: "bridge", routine: true },
  crash:           { precedence: 80, says: "the daemon had died without a shutdown", phrase: "in a crash", explains: DOWN, endsWith: "bridge", kills: true },
  "gave-up":       { precedence: 70, says: "the supervisor gave up", phrase: "when its supervisor gave up", explains: DOWN, failure: true },
  oom:             { precedence: 64, says: "it was killed for want of memory", phrase: "for want of memory", kills: true },
  memory:          { precedence: 63, says: "it passed its memory limit", phrase: "for passing its memory limit" },
  watchdog:        { precedence: 62, says: "its watchdog judged it stuck", phrase: "on a watchdog timeout", kills: true },
  timeout:         { precedence: 61, says: "it ran out of time", phrase: "on a timeout", kills: true },
  watch:           { precedence: 60, says: "a watched file changed", phrase: "because a watched file changed" },
  message:         { precedence: 60, says: "it was kicked with a message", phrase: "just as a message was sent to the worker" },
  idle:            { precedence: 60, says: "it was retired while it waited for a person", phrase: "for idling at a prompt" },
  login:           { precedence: 56, says: "the login had expired", phrase: "on an expired login", ...STALL, failure: true },
  billing:         { precedence: 55, says: "the account had no credit left", phrase: "on a billing error", ...STALL, failure: true },
  "usage-limit":   { precedence: 54, says: "a usage limit was reached", phrase: "on a usage limit", ...STALL, failure: true },
  "context-full":  { precedence: 53, says: "the context was full", phrase: "on a full context", ...STALL, failure: true },
  "api-error":     { precedence: 52, says: "the API failed", phrase: "on an API error", ...STALL, failure: true },
  question:        { precedence: 43, says: "a question waited for a person", phrase: "on a question to a person", ...STALL },
  "tool-pending":  { precedence: 42, says: "a tool call was pending", phrase: "while a tool call was pending", ...STALL },
  "no-reply":      { precedence: 41, says: "the model did not reply", phrase: "with no reply from the model", ...STALL },
  sleep:           { precedence: 30, says: "the host was asleep", phrase: "when the host went to sleep", explains: [...DOWN, "stalled", "unobserved"] },
  clock:           { precedence: 30, says: "the host was paused, or its clock was moved", phrase: "when the host was paused", explains: ["unobserved"] },
  recorder:        { precedence: 20, says: "the host was awake, but the recorder did not run", phrase: "with the recorder", explains: ["unobserved"] },
  reload:          { precedence: 12, says: "it was reloaded", phrase: "in a reload with no downtime", routine: true },
  interrupted:     { precedence: 11, says: "a person stopped the turn", phrase: "when a person stopped the turn", routine: true },
  finished:        { precedence: 10, says: "the turn ended", phrase: "at the end of the turn", routine: true },
} satisfies Record<string, CauseTraits>;

export type Cause = keyof typeof TABLE;

/** Every cause of a gap, a stop, a kick or an exit. A new one is a row here, and a rule in the format that logs it. */
export const CAUSES: Record<Cause, CauseTraits> = TABLE;
export const CAUSE_NAMES = Object.keys(TABLE) as Cause[];
