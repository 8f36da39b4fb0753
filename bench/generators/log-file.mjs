import { closeSync, openSync, writeFileSync } from "node:fs";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const START = Date.UTC(2024, 0, 8, 7);
export const iso = (at) => new Date(at).toISOString();

/** Runs `fill` with a buffered writer of lines. Returns what `fill` does, with the number of lines. */
export function writeLog(path, fill) {
  const fd = openSync(path, "w");
  let pending = "";
  const log = {
    bytes: 0,
    lines: 0,
    write(line) {
      pending += `${line}\n`;
      log.bytes += line.length + 1;
      log.lines += 1;
      if (pending.length < 1 << 20) return;
      writeFileSync(fd, pending);
      pending = "";
    },
  };
  const truth = fill(log);
  writeFileSync(fd, pending);
  closeSync(fd);
  return { lines: log.lines, ...truth };
}
