import { isAscii } from "node:buffer";
import type { Rule } from "../../model/event.js";
import { SECOND } from "../../util/duration.js";
import type { LogFormat, Patterns } from "../format.js";
import { TAB } from "../scan/ascii.js";
import { GROUP, NAME, SESSION, STATUS } from "../scan/event-table.js";
import { Finder } from "../scan/finder.js";
import type { RangeSummary } from "../scan/range-summary.js";
import { LONGEST_TEXT } from "../scan/text-pool.js";
import { StampFinder, UNDATED } from "../time/stamp-finder.js";

const RULES = {
  kick: { name: "kick", kind: "kick" },
  exit: { name: "exit", kind: "exit", exit: "unclear" },
  crash: { name: "exit", kind: "exit", exit: "unclear", neverAnswers: true },
  start: { name: "start", kind: "start" },
  undated: UNDATED,
} satisfies Record<string, Rule>;
const RULE_NAMES = Object.keys(RULES);

const TWO_SPACES = 0x2020;
/** A user's pattern may take quadratic time or worse, so it sees only this many bytes of a line. */
const LONGEST_MATCHED = 4096;

type EventReader = (block: Buffer, start: number, end: number) => void;

/** Any other log with a time near the start of its lines. */
export const dated: LogFormat = {
  name: "dated",
  rules: Object.values(RULES),
  pairing: { beforeMs: 0, afterMs: 30 * SECOND, supervised: false },
  chatters: true,
  startsCanBeMissing: true,
  rulesMayNotFit: true,
  groupNoun: "orchestrator",
  unconfirmedAdvice: "If exits take longer than 30s in this log, raise --within.",
  signature: /kicked_stuck|session exited/,

  reader(summary, { stamps, patterns, promptMark }) {
    const finder = stamps && new StampFinder(stamps, summary.stamp);
    const readEvent = patterns ? byPatterns(summary, patterns, promptMark) : byDefaultRules(summary);
    return {
      read(block, view, start, end) {
        // An indented line goes on with the message above, and a date in it is part of that message.
        const isIndented = view.getUint8(start) === TAB || view.getUint16(start) === TWO_SPACES;
        if (isIndented || !finder) return false;
        if (finder.find(view, start, end) < 0) {
          if (finder.seemsStamped(view, start, end)) summary.event(RULE_NAMES.indexOf("undated"), Number.NaN);
          return false;
        }
        readEvent(block, start, end);
        summary.markDated();
        return true;
      },
    };
  },
};

/** What a line says happened, and to whom. */
interface LineEvent {
  kind: "kick" | "exit" | "crash";
  session?: string;
  name?: string;
  group?: string;
  status?: string;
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
function readByDefaultRules(line: string): LineEvent | undefined {
  // A prompt or a command can quote anything, so only the line's own message and its one-word values are read.
  const text = line
    .replace(QUOTED_VALUE, (_, key: string, value: string) => {
      if (MESSAGE_KEY.test(key)) return `${key}=${value.replace(/\\"[^"]*\\"/g, ifOneWord)} `;
      return `${key}=${ifOneWord(value)} `;
    })
    .replace(JSON_KEY, "$1=");
  const session = (TASK.exec(text) ?? SESSION_ID.exec(text))?.[1];
  const who = { session, name: ROLE.exec(text)?.[1], group: ORCH.exec(text)?.[1] };
  if (/\boutcome=kicked_stuck\b/.test(text)) return { kind: "kick", ...who };
  if (!/\bsession exited\b(?!, closing)/.test(text) || /\bstreamLost=true\b/.test(text)) return undefined;
  return { kind: /\bstopped=false\b/.test(text) ? "crash" : "exit", ...who, status: EXIT_STATUS.exec(text)?.[0] };
}

function byDefaultRules(summary: RangeSummary): EventReader {
  const [kicks, exits] = [new Finder("kicked_stuck"), new Finder("xited")];
  return (block, start, end) => {
    if (kicks.find(block, start, end) < 0 && exits.find(block, start, end) < 0) return;
    const event = readByDefaultRules(block.toString("utf8", start, end));
    if (event) addEvent(summary, event.kind, event);
  };
}

function byPatterns(summary: RangeSummary, patterns: Patterns, promptMark: string | undefined): EventReader {
  const rules = (["kick", "exit", "start"] as const).flatMap((kind) => {
    const source = patterns[kind];
    return source === undefined ? [] : [{ kind, pattern: new RegExp(source) }];
  });
  let decodedBlock: Buffer | undefined;
  let ascii: string | undefined;
  return (block, start, lineEnd) => {
    const end = Math.min(lineEnd, start + LONGEST_MATCHED);
    // In plain ASCII, bytes and characters line up, so one decoding serves a whole block.
    if (block !== decodedBlock) ascii = isAscii(block) ? block.toString("latin1") : undefined;
    decodedBlock = block;
    const whole = ascii?.slice(start, end) ?? block.toString("utf8", start, end);
    const line = promptMark ? (whole.split(promptMark, 1)[0] ?? "") : whole;
    for (const { kind, pattern } of rules) {
      const match = pattern.exec(line);
      if (!match) continue;
      addEvent(summary, kind, match.groups ?? {});
      return;
    }
  };
}

function addEvent(summary: RangeSummary, rule: keyof typeof RULES, fields: Omit<LineEvent, "kind">): void {
  const row = summary.event(RULE_NAMES.indexOf(rule));
  const set = (column: number, text: string | undefined) =>
    summary.events.set(row, column, summary.texts.idOf(text?.slice(0, LONGEST_TEXT)));
  set(SESSION, fields.session);
  set(NAME, fields.name);
  set(GROUP, fields.group);
  set(STATUS, fields.status);
}
