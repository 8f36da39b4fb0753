import { ESCAPE, OPEN_BRACKET } from "./ascii.js";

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
