import { isAscii } from "node:buffer";
import type { UserRules } from "../../model/rules.js";
import { type Dialect, type FormatRule, type LineReader, type LogFormat, SUPERVISED, WITHIN_30S } from "../format.js";
import { TAB } from "../scan/ascii.js";
import type { Fields } from "../scan/event-table.js";
import { Finder, Literal } from "../scan/literal.js";
import type { RangeSummary } from "../scan/range-summary.js";
import { lazily, Template, Templates } from "../scan/templates.js";
import { StampFinder, UNDATED } from "../time/stamp-finder.js";
import { PLAIN_QUOTING } from "./quoting.js";

const RULES = {
  kick: { kind: "kick" },
  exit: { kind: "exit", exit: "unclear" },
  crash: { kind: "exit", exit: "unclear", neverAnswers: true },
  ended: { kind: "exit", exit: "ended" },
  crashed: { kind: "exit", exit: "crashed" },
  start: { kind: "start" },
} satisfies Record<string, FormatRule>;

const TWO_SPACES = 0x2020;
/** A user's pattern may take quadratic time or worse, so it sees only this many bytes of a line. */
const LONGEST_MATCHED = 4096;

const hostAfterStamp = lazily(() => new Template(" {host} "));

type EventReader = (block: Buffer, view: DataView, start: number, end: number) => void;

/** Any other log with a time near the start of its lines. */
export const dated: LogFormat = {
  name: "dated",
  quoting: PLAIN_QUOTING,
  rules: [...Object.values(RULES), UNDATED],
  pairing: WITHIN_30S,
  chatters: true,
  startsCanBeMissing: true,
  rulesMayNotFit: true,
  groupNoun: "orchestrator",
  unconfirmedAdvice: "If exits take longer than 30s in this log, raise --within.",
  signature: /kicked_stuck|session exited/,
  reader: (summary, dialect) =>
    datedReader(summary, dialect, dialect.patterns ? byPatterns(summary, dialect) : byDefaultRules(summary)),
  samples: [
    ["kick 7", "2026-11-02T09:00:00Z revive task=7 outcome=kicked_stuck"],
    ["exit 7", "2026-11-02T09:00:01Z session exited task=7 status=143"],
  ],
};

const userFormats = new WeakMap<UserRules, LogFormat>();

/** The format of `--rules`: a dated log with a table of the user's. All the files of a run share it. */
export function userFormat(written: UserRules): LogFormat {
  const made = userFormats.get(written);
  if (made) return made;
  const { name, supervised, chatters = true } = written;
  const rules = [...written.rules, UNDATED];
  const templates = new Templates(rules, rules);
  const logsEveryStart = supervised && rules.some(({ kind }) => kind === "start");
  const format: LogFormat = {
    ...{ name, supervisor: name, rules, chatters, signature: dated.signature, rulesMayNotFit: true },
    pairing: supervised ? SUPERVISED : WITHIN_30S,
    quoting: dated.quoting,
    unconfirmedAdvice: supervised ? undefined : dated.unconfirmedAdvice,
    startsCanBeMissing: !logsEveryStart,
    serviceOf: logsEveryStart ? ({ session }) => session : undefined,
    reader(summary, dialect) {
      const prompt = dialect.promptMark ? new Literal(dialect.promptMark) : undefined;
      return datedReader(summary, dialect, (_block, view, start, end) => {
        const promptAt = prompt?.find(view, start, end) ?? -1;
        templates.search(summary, view, start, promptAt < 0 ? end : promptAt);
      });
    },
  };
  userFormats.set(written, format);
  return format;
}

function datedReader(summary: RangeSummary, { stamps, namesHost }: Dialect, readEvent: EventReader): LineReader {
  const finder = stamps && new StampFinder(stamps, summary.stamp);
  return {
    read(block, view, start, end) {
      // An indented line goes on with the message above, and a date in it is part of that message.
      const isIndented = view.getUint8(start) === TAB || view.getUint16(start) === TWO_SPACES;
      if (isIndented || !finder) return false;
      const stampEnd = finder.find(view, start, end);
      if (stampEnd < 0) {
        if (finder.seemsStamped(view, start, end)) summary.event(summary.rules.indexOf(UNDATED), Number.NaN);
        return false;
      }
      if (namesHost) hostAfterStamp().match(summary, view, stampEnd, end);
      readEvent(block, view, start, end);
      summary.markDated();
      return true;
    },
  };
}

// A key is tried only from its first character, so that a long token is passed over once.
const QUOTED_VALUE = /(?<![\w.@-])([\w.@-]+)(?:=|"\s*:\s*)"([^"\\]*(?:\\.[^"\\]*)*)"/g;
const JSON_KEY = /(\w)"\s*:\s*/g;
const MESSAGE_KEY = /^(?:msg|message|event|log|text|err|error|status)$/i;
const field = (keys: string) => new RegExp(String.raw`(?<![\w.-])(?:${keys})=([^\s,;"'}\])\\]+)`);
const [TASK, SESSION_ID, ROLE, ORCH] = [
  field("task_id|task"),
  field("session|session_id"),
  field("role"),
  field("orch"),
];
const EXIT_STATUS = /exit status \d+|signal: \w+|(?<=\b(?:status|code|exit_code)=)-?\w+/;
const ifOneWord = (text: string) => (/[\s=]/.test(text) ? "" : text);

/** Reads `outcome=kicked_stuck` and `session exited` in plain text, logfmt or JSON. */
function readByDefaultRules(line: string): [FormatRule, Fields] | undefined {
  // A prompt or a command can quote anything, so only the line's own message and its one-word values are read.
  const text = line
    .replace(QUOTED_VALUE, (_, key: string, value: string) => {
      if (MESSAGE_KEY.test(key)) return `${key}=${value.replace(/\\"[^"]*\\"/g, ifOneWord)} `;
      return `${key}=${ifOneWord(value)} `;
    })
    .replace(JSON_KEY, "$1=");
  const session = (TASK.exec(text) ?? SESSION_ID.exec(text))?.[1];
  const who = { session, name: ROLE.exec(text)?.[1], group: ORCH.exec(text)?.[1] };
  if (/\boutcome=kicked_stuck\b/.test(text)) return [RULES.kick, who];
  if (!/\bsession exited\b(?!, closing)/.test(text) || /\bstreamLost=true\b/.test(text)) return undefined;
  return [/\bstopped=false\b/.test(text) ? RULES.crash : RULES.exit, { ...who, status: EXIT_STATUS.exec(text)?.[0] }];
}

function byDefaultRules(summary: RangeSummary): EventReader {
  const [kicks, exits] = [new Finder("kicked_stuck"), new Finder("xited")];
  return (block, _view, start, end) => {
    if (kicks.find(block, start, end) < 0 && exits.find(block, start, end) < 0) return;
    const event = readByDefaultRules(block.toString("utf8", start, end));
    if (event) summary.eventWith(...event);
  };
}

function byPatterns(summary: RangeSummary, { patterns = {}, promptMark }: Dialect): EventReader {
  const rules = (["kick", "exit", "start"] as const).flatMap((kind) => {
    const source = patterns[kind];
    return source === undefined ? [] : [{ kind, pattern: new RegExp(source) }];
  });
  let decodedBlock: Buffer | undefined;
  let ascii: string | undefined;
  return (block, _view, start, lineEnd) => {
    const end = Math.min(lineEnd, start + LONGEST_MATCHED);
    // In plain ASCII, bytes and characters line up, so one decoding serves a whole block.
    if (block !== decodedBlock) ascii = isAscii(block) ? block.toString("latin1") : undefined;
    decodedBlock = block;
    const whole = ascii?.slice(start, end) ?? block.toString("utf8", start, end);
    const line = promptMark ? (whole.split(promptMark, 1)[0] ?? "") : whole;
    for (const { kind, pattern } of rules) {
      const match = pattern.exec(line);
      if (!match) continue;
      const { session, name, group, status } = match.groups ?? {};
      summary.eventWith(kind === "exit" ? exitWith(status) : RULES[kind], { session, name, group, status });
      return;
    }
  };
}

/** SIGTERM and SIGINT, and the statuses that stand for them, may be somebody's order as well as a crash. */
function exitWith(status = ""): FormatRule {
  const [code] = /\b(?:SIG[A-Z]+|\d+)\b/.exec(status) ?? [];
  const isSignal = /\bsig/i.test(status);
  if (code === undefined || (isSignal ? /^(?:SIG(?:TERM|INT)|2|15)$/ : /^(?:130|143)$/).test(code)) return RULES.exit;
  return code === "0" ? RULES.ended : RULES.crashed;
}
