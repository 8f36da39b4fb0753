export interface Reading {
  kind: "kick" | "exit" | "crash";
  session?: string;
  name?: string;
  group?: string;
  status?: string;
}

const QUOTED_VALUE = /([\w.@-]+)(?:=|"\s*:\s*)"((?:[^"\\]|\\.)*)"/g;
const JSON_KEY = /(\w)"\s*:\s*/g;
const MESSAGE_KEY = /^(?:msg|message|event|log|text|err|error|status)$/i;
const field = (keys: string) => new RegExp(String.raw`(?<![\w.-])(?:${keys})=([^\s,;"'}\])\\]+)`);
const [TASK, SESSION, ROLE, ORCH] = [field("task_id|task"), field("session|session_id"), field("role"), field("orch")];
const STATUS = /exit status \d+|signal: \w+|(?<=\b(?:status|code|exit_code)=)-?\w+/;

/** Reads `outcome=kicked_stuck` and `session exited` in plain text, logfmt or JSON. */
export function readByDefaultRules(line: string): Reading | undefined {
  // A prompt or a command can quote anything, so only the line's own message and its one-word values are read.
  const text = line
    .replace(QUOTED_VALUE, (_, key: string, value: string) => {
      if (MESSAGE_KEY.test(key)) return `${key}=${value.replace(/\\"[^"]*[\s=][^"]*\\"/g, "")} `;
      return `${key}=${/[\s=]/.test(value) ? "" : value} `;
    })
    .replace(JSON_KEY, "$1=");
  const session = (TASK.exec(text) ?? SESSION.exec(text))?.[1];
  const who = { session, name: ROLE.exec(text)?.[1], group: ORCH.exec(text)?.[1] };
  if (/\boutcome=kicked_stuck\b/.test(text)) return { kind: "kick", ...who };
  if (!/\bsession exited\b(?!, closing)/.test(text) || /\bstreamLost=true\b/.test(text)) return undefined;
  return { kind: /\bstopped=false\b/.test(text) ? "crash" : "exit", ...who, status: STATUS.exec(text)?.[0] };
}
