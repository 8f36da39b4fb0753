import { SECOND } from "../util/duration.js";
import type { ExitKind } from "./report.js";

/** What a line means for one session. */
export type SessionEventKind =
  | "start"
  | "kick"
  | "escalate"
  /** The kick found nothing to stop. */
  | "cancel"
  | "exit"
  /** A message was sent to the role in `name`. */
  | "message"
  /** The line only tells a session's name and group. */
  | "label";

/** What a line means for the whole fleet or its host. `number` and `detail` are as noted. */
export const FLEET_EVENT_KINDS = [
  "daemon-start",
  /** The start just before never served. */
  "daemon-refused",
  /** `detail`: the reason. `number`: the sessions left alive, or UNSTATED. */
  "daemon-stop",
  "no-successor",
  /** `number`: the sessions found alive. `detail`: those started again. `status`: those found dead. */
  "adopt",
  "login-lost",
  "login-back",
  "suspend",
  "resume",
  /** Written on waking. `detail`: for how long, as a duration. */
  "slept",
  "reboot",
  /** `number`: by how many seconds the wall clock was moved. */
  "clock-step",
] as const;
export type FleetEventKind = (typeof FLEET_EVENT_KINDS)[number];

/** A `hint` serves only its own format, which uses it to settle other events. */
export type EventKind = SessionEventKind | FleetEventKind | "action" | "hint";

export const UNSTATED = -1;

/** In a session's text, what comes before this mark tells it from its namesakes, and is not shown. */
export const SCOPE_MARK = "\0";

/** A message to a worker this soon after its kick suggests that the message caused the kick. */
export const MESSAGE_WINDOW = 2 * SECOND;

/** One kind of line in a format. */
export interface Rule {
  /** Reports count matches under this name, which several rules may share. */
  name: string;
  kind: EventKind;
  /** For an exit that answers no kick. */
  exit?: ExitKind;
  /** Put before the line's own status; it is the whole status if the line has none. */
  status?: string;
  /** An exit of this rule never answers a kick. */
  neverAnswers?: boolean;
  /** A kick of this rule is no finding. */
  routine?: boolean;
  /** For formats with two daemons: which of them the line is about. */
  daemon?: string;
}

/** How a format's kicks find their exits. */
export interface PairingPolicy {
  /** How long before its kick an exit may be logged. */
  beforeMs: number;
  afterMs: number;
  /** A supervisor repeats a kick until it works, and logs every start. */
  supervised: boolean;
}

/** What the analysis has to know of a format. */
export interface FormatTraits {
  name: string;
  rules: readonly Rule[];
  pairing: PairingPolicy;
  /** Its activity is the work of agents, and not just any line. */
  isFleet?: boolean;
  /** A session can start again with no line to say so. */
  startsCanBeMissing?: boolean;
  /** Said when a kick has no exit. */
  unconfirmedAdvice?: string;
}
