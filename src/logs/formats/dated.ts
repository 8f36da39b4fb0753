import { isAscii } from "node:buffer";
import type { Rule } from "../../model/event.js";
import { GROUP, NAME, SESSION, STATUS } from "../../model/event-table.js";
import { LONGEST_TEXT } from "../../model/text-pool.js";
import { SECOND } from "../../util/duration.js";
import type { LogFormat, Patterns } from "../format.js";
import { TAB } from "../scan/ascii.js";
import { Finder } from "../scan/finder.js";
import type { RangeSummary } from "../scan/range-summary.js";
import { type Reading, readByDefaultRules } from "./dated/default-rules.js";
import { STAMP_STYLES } from "./dated/stamps.js";

const RULES = {
  kick: { name: "kick", kind: "kick" },
  exit: { name: "exit", kind: "exit", exit: "unclear" },
  crash: { name: "exit", kind: "exit", exit: "unclear", neverAnswers: true },
  start: { name: "start", kind: "start" },
} satisfies Record<string, Rule>;
const RULE_NAMES = Object.keys(RULES);

const TWO_SPACES = 0x2020;

type EventReader = (block: Buffer, start: number, end: number) => void;

/** Any other log with a time near the start of its lines. */
export const dated: LogFormat = {
  name: "dated",
  rules: Object.values(RULES),
  pairing: { beforeMs: 0, afterMs: 30 * SECOND, supervised: false },
  startsCanBeMissing: true,
  unconfirmedAdvice: "If exits take longer than 30s in this log, raise --within.",
  signature: /kicked_stuck|session exited/,

  reader(summary, { stamps = "calendar", patterns, promptMark }) {
    const findStamp = STAMP_STYLES[stamps]();
    const readEvent = patterns ? byPatterns(summary, patterns, promptMark) : byDefaultRules(summary);
    return {
      read(block, view, start, end) {
        // An indented line goes on with the message above, and a date in it is part of that message.
        const isIndented = view.getUint8(start) === TAB || view.getUint16(start) === TWO_SPACES;
        if (isIndented || !findStamp(summary.stamp, block, view, start, end)) return false;
        readEvent(block, start, end);
        summary.markDated();
        return true;
      },
    };
  },
};

function byDefaultRules(summary: RangeSummary): EventReader {
  const [kicks, exits] = [new Finder("kicked_stuck"), new Finder("xited")];
  return (block, start, end) => {
    if (kicks.find(block, start, end) < 0 && exits.find(block, start, end) < 0) return;
    const reading = readByDefaultRules(block.toString("utf8", start, end));
    if (reading) addEvent(summary, reading.kind, reading);
  };
}

function byPatterns(summary: RangeSummary, patterns: Patterns, promptMark: string | undefined): EventReader {
  const rules = (["kick", "exit", "start"] as const).flatMap((kind) => {
    const source = patterns[kind];
    return source === undefined ? [] : [{ kind, pattern: new RegExp(source) }];
  });
  let decodedBlock: Buffer | undefined;
  let ascii: string | undefined;
  return (block, start, end) => {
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

function addEvent(summary: RangeSummary, rule: keyof typeof RULES, fields: Omit<Reading, "kind">): void {
  const row = summary.event(RULE_NAMES.indexOf(rule));
  const set = (column: number, text: string | undefined) =>
    summary.events.set(row, column, summary.texts.idOf(text?.slice(0, LONGEST_TEXT)));
  set(SESSION, fields.session);
  set(NAME, fields.name);
  set(GROUP, fields.group);
  set(STATUS, fields.status);
}
