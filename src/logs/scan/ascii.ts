export const TAB = 9;
export const NEWLINE = 10;
export const RETURN = 13;
const ESCAPE = 27;
export const SPACE = 32;
export const QUOTE = 34;
export const PLUS = 43;
export const COMMA = 44;
export const MINUS = 45;
export const DOT = 46;
export const SLASH = 47;
export const ZERO = 48;
export const COLON = 58;
export const EQUALS = 61;
export const GREATER = 62;
export const UPPER_T = 84;
export const UPPER_Z = 90;
export const OPEN_BRACKET = 91;
export const BACKSLASH = 92;
export const CLOSE_BRACKET = 93;
export const OPEN_BRACE = 123;
export const CLOSE_BRACE = 125;

export const isDigit = (byte: number): boolean => (byte - ZERO) >>> 0 < 10;
export const isLetter = (byte: number): boolean => ((byte | 32) - 97) >>> 0 < 26;

/** The first `byte` in [start, end), or `end`. For short distances, where a call into Node costs more than a loop. */
export function seek(view: DataView, byte: number, start: number, end: number): number {
  const pattern = Math.imul(byte, 0x01010101);
  for (let at = start; at < end; at += 4) {
    // Four bytes at a time: the lowest bit left in `found` is in the first byte that equals `byte`.
    const word = view.getInt32(at, true) ^ pattern;
    const found = (word - 0x01010101) & ~word & 0x80808080;
    if (found !== 0) return Math.min(end, at + ((31 - Math.clz32(found & -found)) >> 3));
  }
  return end;
}

/** Where the digits that begin at `start` end. */
export function skipDigits(view: DataView, start: number, end: number): number {
  for (let at = start; at < end; at += 4) {
    const word = view.getInt32(at, true) ^ 0x30303030;
    const found = (word | (word + 0x06060606)) & 0xf0f0f0f0;
    if (found !== 0) return Math.min(end, at + ((31 - Math.clz32(found & -found)) >> 3));
  }
  return end;
}

/** The whole number that begins at `start`; 0 if there is no digit. */
export function readDigits(view: DataView, start: number, end: number): number {
  let value = 0;
  for (let at = start; at < end; at++) {
    const byte = view.getUint8(at);
    if (!isDigit(byte)) break;
    value = value * 10 + (byte - ZERO);
  }
  return value;
}

/** Removes a terminal's colour and cursor codes in place, and returns what is left. */
export function stripColours(bytes: Buffer): Buffer {
  let kept = bytes.indexOf(ESCAPE);
  if (kept < 0) return bytes;
  for (let at = kept; at < bytes.length; ) {
    const byte = bytes[at] as number;
    const codeEnd = byte === ESCAPE && bytes[at + 1] === OPEN_BRACKET ? endOfCode(bytes, at + 2) : -1;
    if (codeEnd < 0) bytes[kept++] = byte;
    at = codeEnd < 0 ? at + 1 : codeEnd;
  }
  return bytes.subarray(0, kept);
}

// Parameters are the bytes from 0x30 to 0x3f, and one byte from 0x40 to 0x7e ends the code.
function endOfCode(bytes: Buffer, start: number): number {
  let at = start;
  while ((bytes[at] ?? 0) >> 4 === 3) at++;
  const last = bytes[at] ?? 0;
  return last >= 0x40 && last <= 0x7e ? at + 1 : -1;
}
