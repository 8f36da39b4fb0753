import type { Tick } from "../../model/tick.js";

/** The kinds of value that may differ between ticks of one shape. From OPEN on they are numbers. */
export const AT = 0;
export const STATUS = 1;
export const BUSY = 2;
export const OPEN = 3;
export const UPTIME = 4;
export const AWAKE = 5;
export const PROGRESS = 6;
const KEYS = ["at", "status", "busy", "open", "uptime", "awake", "progress"];
export const AT_LENGTH = 24;

// In valid JSON, a quote after `{` or `,` opens a string, and with `":` after the word it can only be a key.
const KEY = /[{,] ?"(?:at|status|busy|open|uptime|awake|progress)": ?/g;
const NUMBER = /\d{1,15}(?=[,}])/y;
const VALUES = [/"[\dT:.-]{23}Z(?=")/y, /"[^"\\]*(?=")/y, /\[[^\]\\]*\](?=[,}])/y, NUMBER, NUMBER, NUMBER, NUMBER];

/** Fixed bytes of a line, then a value that may differ. The last slot of a line has no value. */
export interface Slot {
  from: number;
  length: number;
  kind: number;
  /** For progress: whose it is, or -1 for a session that is not listed as alive. */
  session: number;
  /** Where the value lay in the last line read. */
  valueAt: number;
}

/** Cuts a valid tick's line, read as Latin-1, into slots. A namesake inside an unknown field makes it give up. */
export function findSlots(line: string, tick: Tick): Slot[] | undefined {
  const isNumber = (value: unknown) => Number(typeof value === "number");
  const wanted = [
    1,
    0,
    Number(Array.isArray(tick.busy)),
    isNumber(tick.open),
    isNumber(tick.uptime),
    isNumber(tick.awake),
    0,
  ];
  for (const { status, progress } of Object.values(tick.about ?? {})) {
    wanted[STATUS] = (wanted[STATUS] as number) + Number(status !== undefined);
    wanted[PROGRESS] = (wanted[PROGRESS] as number) + isNumber(progress);
  }

  const slots: Slot[] = [];
  let from = 0;
  for (KEY.lastIndex = 0; KEY.test(line); ) {
    const valueAt = KEY.lastIndex;
    const keyEnd = line.lastIndexOf('"', valueAt - 1);
    const kind = KEYS.indexOf(line.slice(line.lastIndexOf('"', keyEnd - 1) + 1, keyEnd));
    const value = VALUES[kind] as RegExp;
    value.lastIndex = valueAt;
    if (!value.test(line)) continue;
    const session = kind === PROGRESS ? ownerOf(line, valueAt, tick) : -1;
    if (session === undefined || valueAt < from) return undefined;
    // The quote or bracket that opens a value is among the fixed bytes.
    slots.push({ from, length: valueAt + Number(kind < OPEN) - from, kind, session, valueAt });
    wanted[kind] = (wanted[kind] as number) - 1;
    from = value.lastIndex;
  }
  slots.push({ from, length: line.length - from, kind: -1, session: -1, valueAt: 0 });
  return wanted.every((count) => count === 0) ? slots : undefined;
}

/** The session whose entry in `about` holds the value, as its place in `sessions`. Undefined if that is in doubt. */
function ownerOf(line: string, valueAt: number, { about, sessions }: Tick): number | undefined {
  const keyEnd = line.lastIndexOf('"', line.lastIndexOf("{", valueAt));
  const id = line.slice(line.lastIndexOf('"', keyEnd - 1) + 1, keyEnd);
  if (typeof about?.[id]?.progress !== "number") return undefined;
  return typeof sessions === "string" ? -1 : sessions.indexOf(id);
}
