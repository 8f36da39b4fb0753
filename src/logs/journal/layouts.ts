import type { TickFacts } from "../../model/records.js";
import { tickSchema } from "../../model/tick.js";
import { Literal } from "../scan/literal.js";
import {
  AT,
  AWAKE,
  BOOT,
  BUSY,
  DESCRIBED,
  END,
  FIGURE,
  type Hop,
  type Layouts,
  NAME,
  OPEN,
  PROGRESS,
  REMARK,
  SESSION,
  STARTED,
  UNCHECKED,
  UPTIME,
} from "./hops.js";

const LISTS = new Map(Object.entries({ sessions: SESSION, unchecked: UNCHECKED, busy: BUSY }));
const DETAILS = new Map(Object.entries({ name: NAME, started: STARTED, progress: PROGRESS }));
const AMOUNTS = new Map(Object.entries({ open: OPEN, uptime: UPTIME, awake: AWAKE }));

/** In valid JSON: a string, with the colon that makes it a key; a number; or a bracket. */
const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|(-?\d[\d.eE+-]*)|[[\]{}]/g;

/**
 * Adds the layout of a valid tick.
 * Hops form a tree, but for the loop over each list. So any path through them spells valid JSON with the keys
 * of a tick that passed validation, and differs from that tick only in its values and the length of its lists.
 */
export function learnLayout(layouts: Layouts, line: string, facts: TickFacts): void {
  /** What follows an item of each list. */
  const loops = new Map<number, Hop[]>();
  let hops = layouts.first;
  let from = 0;
  for (const { start, end, role, isText } of valuesIn(line)) {
    const text = line.slice(from, start);
    let hop = hops.find((own) => own.role === role && own.text === text);
    if (!hop) {
      const fixed = new Literal(text);
      // The text is decoded afresh, because a slice of a line would keep the whole line alive.
      hop = {
        number: layouts.size++,
        text: fixed.bytes.toString(),
        fixed,
        role,
        isText,
        next: loops.get(role) ?? [],
        facts,
      };
      hops.unshift(hop);
    }
    if (role <= DESCRIBED || role === BUSY) loops.set(role, hop.next);
    hops = hop.next;
    from = end;
  }
}

/** The values that may differ between ticks of one layout. There are none if validation passed over a key's value. */
function valuesIn(line: string) {
  const values: { start: number; end: number; role: number; isText: boolean }[] = [];
  /** For each bracket that is open, its keys so far. A list has none. */
  const open: string[][] = [];
  for (const { 0: token, 1: text, 2: colon, 3: number, index } of line.matchAll(TOKEN)) {
    if (token === "{" || token === "[") open.push([]);
    else if (text === undefined && number === undefined) open.pop();
    else {
      const key = colon && JSON.parse(text ?? "");
      if (colon && (key === "__proto__" || open.at(-1)?.includes(key))) return [];
      if (colon) open.at(-1)?.push(key);
      const role = roleOf(open, colon !== undefined, text !== undefined);
      const start = text ? index + 1 : index;
      const end = text ? index + text.length - 1 : index + token.length;
      if (role !== undefined) values.push({ start, end, role, isText: text !== undefined });
    }
  }
  return [...values, { start: line.length, end: line.length, role: END, isText: false }];
}

/** Undefined for what is part of the layout: keys, the facts but for the boot, and any "?". */
function roleOf(open: string[][], isKey: boolean, isText: boolean): number | undefined {
  const field = open[0]?.at(-1) ?? "";
  const depth = open.length;
  const ignored = isText ? REMARK : FIGURE;
  if (isKey) return field === "about" && depth === 2 ? DESCRIBED : undefined;
  if (field === "about") return DETAILS.get(open[2]?.at(-1) ?? "") ?? ignored;
  if (field === "at") return AT;
  if (field === "boot") return BOOT;
  if (!Object.hasOwn(tickSchema.shape, field)) return ignored;
  return depth === 2 ? LISTS.get(field) : isText ? undefined : AMOUNTS.get(field);
}
