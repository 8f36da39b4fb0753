export const TAB = 9;
export const NEWLINE = 10;
export const RETURN = 13;
export const ESCAPE = 27;
export const SPACE = 32;
export const QUOTE = 34;
export const OPEN_PAREN = 40;
export const CLOSE_PAREN = 41;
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
  let at = start;
  while (at < end && view.getUint8(at) !== byte) at++;
  return at;
}

/** Where the digits that begin at `start` end. */
export function skipDigits(view: DataView, start: number, end: number): number {
  let at = start;
  while (at < end && isDigit(view.getUint8(at))) at++;
  return at;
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
