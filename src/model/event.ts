import type { Cause } from "./causes.js";
import type { ExitKind, Place, Who } from "./report.js";

/** A line and its instant. */
export interface Mark extends Place {
  at: number;
}

/** What a line means for one session. */
type SessionEventKind =
  /** It began, or is shown to be up. One that comes while it runs changes nothing. */
  | "start"
  /** An order to stop or restart it. Where a log tells one order in several lines, the first must hold the cause. */
  | "kick"
  | "escalate"
  /** The kick found nothing to stop. */
  | "cancel"
  /** One for each end of a process, however many lines describe it. */
  | "exit"
  /** The supervisor means to start it again. */
  | "retry"
  /** An attempt to start it failed. */
  | "no-start"
  /** The supervisor stopped retrying. */
  | "gave-up"
  /** A message was sent to the role in `name`. */
  | "message"
  /** The line only tells a session's name and group. */
  | "label";

/** What a line means for the daemon or its host. A count that the line lacks is null. */
export type DaemonEvent = Mark & { row: number; daemon: string } & (
    | { kind: "daemon-start" }
    /** The start just before never served. */
    | { kind: "daemon-refused" }
    /** It could not start, and no other is known to run. `reason` follows its name in a sentence. */
    | { kind: "daemon-failed"; reason: string | null }
    | ({ kind: "daemon-stop"; reason: string | null; alive: number | null } & Pick<
        Rule,
        "says" | "routine" | "handsOver"
      >)
    | { kind: "no-successor" }
    /** A new daemon's count of the sessions that the last one left. */
    | { kind: "adopt"; alive: number | null; respawned: number | null; dead: number | null }
    | { kind: "login-lost" }
    | { kind: "login-back" }
    | { kind: "suspend" }
    | { kind: "resume" }
    /** Written on waking. */
    | { kind: "slept"; ms: number }
    /** The host is going down in good order. */
    | { kind: "host-stop"; says?: string }
    /** The host booted. */
    | { kind: "reboot" }
    /** A line that is worth showing beside an unexplained exit, and proves nothing. */
    | { kind: "remark"; says?: string }
    | { kind: "clock-step"; ms: number }
  );

export type DaemonEventOf<Kind extends DaemonEvent["kind"]> = Extract<DaemonEvent, { kind: Kind }>;

/** A `hint` serves only its own format, which uses it to settle other events. */
export type EventKind = SessionEventKind | DaemonEvent["kind"] | "hint";

/** One kind of line in a format. */
export interface Rule {
  /** Reports count its lines under this name, if not under its kind's. */
  name?: string;
  kind: EventKind;
  /** Of a kick or an exit. The analysis adds `message`, `crash`, and `shutdown` for kicks that are part of one. */
  cause?: Cause;
  /** Who gave the order, if not the supervisor: "the OOM killer". */
  by?: string;
  /** For a start: it is complete, where others may yet fail. */
  isUp?: boolean;
  /** For a kick: a new process took over first, so its exit leaves the session up. */
  overlaps?: boolean;
  /** For an exit that answers no kick. */
  exit?: ExitKind;
  /** Put before the line's own status; it is the whole status if the line has none. */
  status?: string;
  /** An exit of this rule never answers a kick. */
  neverAnswers?: boolean;
  /** A kick or a shutdown of this rule is no finding. */
  routine?: boolean;
  /** Where the cause's own wording says too little: a sentence for the daemon or its host, a phrase for a kick. */
  says?: string;
  /** For a shutdown: a successor is meant to follow, and it is routine if one does. */
  handsOver?: boolean;
  /** For formats with two daemons: which of them the line is about. */
  daemon?: string;
}

/** A session's number in its log, from 1 up. 0 stands for a line that names none. */
export type SessionKey = number;

/** A log's events, in the order of their logging. There can be millions, so each is a row and not an object. */
export interface Events {
  readonly length: number;
  /** One more than the highest key. */
  readonly sessionCount: number;
  /** No row is dated before the one above it. */
  readonly isInOrder: boolean;
  countOf(kind: EventKind): number;
  rule(row: number): Rule;
  /** The same for rows of the same rule, and small. */
  ruleNumber(row: number): number;
  time(row: number): number;
  file(row: number): string;
  line(row: number): number;
  session(row: number): SessionKey;
  /** An exit's status, or a kick's reason. */
  status(row: number): string | null;
  /** The name and the group on the line itself, or else its session's. */
  name(row: number): string | null;
  group(row: number): string | null;
  /** Two keys can share an id, as the units of two users' managers do. */
  id(session: SessionKey): string;
  groupOf(session: SessionKey): string | null;
  who(session: SessionKey): Who;
}

/** How a format's kicks find their exits. */
export interface PairingPolicy {
  /** How long before its kick an exit may be logged. */
  beforeMs: number;
  afterMs: number;
  /** A message to a worker this soon after its kick suggests that the message caused the kick. */
  messageMs?: number;
  /** A supervisor repeats a kick until it works, and logs every start. */
  supervised: boolean;
  /** No exit is logged, so the session's next start is what confirms a kick. */
  startConfirms?: boolean;
}

/** What the analysis has to know of a format. */
export interface FormatTraits {
  name: string;
  /** As a sentence calls it: "pm2", "Claude Code's daemon". The default is "the supervisor". */
  supervisor?: string;
  pairing: PairingPolicy;
  /** It logs every start and exit, and its sessions die with it: once they are all down, the fleet is quiet. */
  provesQuiet?: boolean;
  /** The name under which a session comes back, which gives it stops. Workers whose ids never return have none. */
  serviceOf?(who: Who): string | undefined;
  /** Whether a new session of its name can take the place of one that was down for this time. By default, it can. */
  isReplaceable?(who: Who, from: number, to: number): boolean;
  /** It logs no `retry`, but starts a service that should stay up again within this time of its exit. */
  restartsWithinMs?: number;
  /** Its activity is the work of agents, and not just any line. */
  runsAgents?: boolean;
  /** It writes all the time, so that its silence means something. */
  chatters?: boolean;
  /** A session can start again with no line to say so. */
  startsCanBeMissing?: boolean;
  /** Its rules were not written from this program's source, so one that never matches proves nothing. */
  rulesMayNotFit?: boolean;
  /** What it calls a group of sessions. */
  groupNoun?: string;
  /** Said when a kick has no exit. */
  unconfirmedAdvice?: string;
}

/** How one run of a session ended, for putting into words. */
export interface Ending {
  cause: Cause | null;
  kind: "exit" | "no-start" | "gave-up";
  isKick: boolean;
  exitKind: ExitKind;
  /** Who gave the order, or gave up. */
  by?: string;
  phrase?: string;
  /** The exit's status, or the kick's reason. */
  detail: string | null;
  /** The failures that led up to it, itself included. */
  streak?: { count: number; ms: number; of: "crash" | "exit" | "failed start" };
}
