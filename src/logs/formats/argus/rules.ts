import type { FormatRule } from "../../format.js";

/** `messages` are whole `msg` values in the two slog grammars; `match` is a template for the oldest. */
export interface ArgusRule extends FormatRule {
  messages?: string[];
}

export const MESSAGE_WINDOW = 2000;

export const KICK: ArgusRule = { kind: "kick", messages: ["[hera] revive"] };
/** A resize or a key press restarts a session in place, and so does a revive. */
export const RERENDER: ArgusRule = { kind: "kick", status: "KickRerender", messages: ["runner.KickRerender"] };
export const RESTART: ArgusRule = { kind: "start" };
export const MESSAGE: ArgusRule = { kind: "message", messages: ["[hera] send ok"] };
const START: ArgusRule = { kind: "start", messages: ["rpc.StartSession ok"] };
/** Logged by whichever process owns the agents. */
export const RUNNER_START: ArgusRule = {
  kind: "start",
  messages: ["runner.Start: OK"],
  match: "runner.Start: OK task={session} pid=",
};
const BINDING: ArgusRule = {
  kind: "label",
  messages: ["[hera] spawn_worker ok", "[hera] new_orchestrator ok", "[hera] join (attach) ok"],
};
export const SLEPT: ArgusRule = { kind: "slept", messages: ["hostwatch: host suspend detected"] };
/** In the old grammar a prompt follows unquoted, over many lines. */
export const OLD_PROMPT: ArgusRule = { kind: "hint", match: "runner.Start{_}cmd=" };

function exits(daemon: string, message: string) {
  const exit = { kind: "exit", daemon } as const;
  return {
    stopped: { ...exit, exit: "stopped", messages: [message] },
    /** `pending=false`: no restart was queued, so it was no kick. */
    stoppedForGood: { ...exit, exit: "stopped", neverAnswers: true },
    ended: { ...exit, exit: "ended", neverAnswers: true },
    crashed: { ...exit, exit: "crashed", neverAnswers: true },
  } satisfies Record<string, ArgusRule>;
}

export const EXITS = {
  daemon: exits("daemon", "session exited"),
  supervisor: exits("supervisor", "supervisor session exited"),
};

const OLD_EXITS: ArgusRule[] = (
  [
    { exit: "stopped", status: "exit status 0", match: "stopped=true err=<nil>" },
    { exit: "stopped", match: "stopped=true err={status} lastOutput" },
    { exit: "ended", status: "exit status 0", match: "stopped=false err=<nil>" },
    { exit: "ended", status: "exit status 0", match: "stopped=false err= lastOutput" },
    { exit: "crashed", match: "stopped=false err={status} lastOutput" },
  ] as const
).map((rule) => ({
  ...rule,
  kind: "exit",
  daemon: "daemon",
  neverAnswers: true,
  match: `session exited: task={session} ${rule.match}`,
}));

const lifecycle = (daemon: string): ArgusRule[] => [
  {
    name: `${daemon} start`,
    kind: "daemon-start",
    daemon,
    messages: [`${daemon} listening`],
    match: `${daemon} listening`,
  },
  {
    name: `${daemon} shutdown`,
    kind: "daemon-stop",
    daemon,
    messages: [`${daemon} shutting down`, `${daemon} shutting down...`],
    match: `${daemon} shutting down`,
  },
];

export const RULES: ArgusRule[] = [
  KICK,
  RERENDER,
  RESTART,
  START,
  RUNNER_START,
  MESSAGE,
  BINDING,
  SLEPT,
  OLD_PROMPT,
  ...Object.values(EXITS.daemon),
  ...Object.values(EXITS.supervisor),
  ...OLD_EXITS,
  ...lifecycle("daemon"),
  ...lifecycle("supervisor"),
];
