import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect } from "vitest";
import { argus, NOBODY, runOn, tick, ticks } from "./logs.js";
import { PROJECT, sandbox } from "./sandbox.js";

export const sample = (name) => join(PROJECT, "samples", name);

/** Runs `analyze --html` on the given files, and on any that `flags` name. */
export async function htmlOn(files, flags = []) {
  const path = sandbox().path("report.html");
  const { code, stderr } = await runOn(files, [...flags, "--json", "--html", path]);
  expect(code, stderr).toBe(0);
  const source = readFileSync(path, "utf8");
  const packed = source.match(/id="chart-data"[^>]*>([^<]*)/)[1];
  const { rows } = JSON.parse(gunzipSync(Buffer.from(packed, "base64")));
  return { path, source, rows, row: (kind) => rows.find((row) => row.kind === kind) };
}

export const HOSTILE = `</script><img src=//x.invalid onerror="pwned=1">'\u001b[2J\u202e`;
export const HOSTILE_SHOWN = `</script><img src=//x.invalid onerror="pwned=1">'\\x1b[2J\\u202e`;

/** A synthetic journal with hostile text in every field that a report repeats. */
export function hostileJournal() {
  const session = (started) => ({ sessions: [HOSTILE], about: { [HOSTILE]: { name: HOSTILE, started } } });
  return [
    ticks(0, 20, { ...session("1"), host: HOSTILE }),
    ticks(25, 40, { ...session("2"), host: HOSTILE }),
    ticks(45, 60, { ...NOBODY, sessions: "?", why: { sessions: HOSTILE }, host: HOSTILE }),
    tick(65, { ...session("2"), host: HOSTILE }),
  ];
}

/** A synthetic log with a kick every five minutes, of five workers in turn. Kick `n`, from 0, is on line 3n + 2. */
export const manyKicks = (count) =>
  Array.from({ length: count }, (_, index) => {
    const [at, task] = [300 * index, String(index % 5)];
    return [argus.start(at, task), argus.kick(at + 100, task, `role-${task}`), argus.exit(at + 101, task)];
  });
