import { type Action, actionSchema } from "../../model/action.js";
import type { ActionRecord } from "../../model/records.js";
import { compareText, sortByTime } from "../../util/collections.js";
import { MINUTE } from "../../util/duration.js";
import type { ScannedFile } from "../assemble/scanned-file.js";
import type { LogFormat } from "../format.js";
import { SKIPS_LOCATED } from "../scan/range-summary.js";

/** actions.ndjson. Actions are few, so the file is read whole, as revive reads it. */
export const actions: LogFormat = {
  name: "actions",
  rules: [],
  pairing: { beforeMs: 0, afterMs: MINUTE, supervised: false },
  signature:
    /^\{(?=.*"at" ?: ?")(?=.*"action" ?: ?"(?:launch|refuse|clear|pause|resume|kick|notify))(?=.*"(?:v|fleet)" ?:)/,
  reader() {
    throw new Error("actions are not read in ranges");
  },

  async readWhole(text, { input, actions: kept, facts }) {
    const lines = (await import("../../system/action-lines.js")).parseActionLines(text);
    const damaged = lines.filter(({ record }) => !record).map(({ line }) => line);
    const count = text.split("\n").length - Number(text.endsWith("\n"));
    Object.assign(input, { lines: count, skipped: damaged.length, skippedAt: damaged.slice(0, SKIPS_LOCATED) });
    for (const { line, text: written, record } of lines) {
      if (!record || !isOfKnownKind(record) || kept.has(written)) continue;
      kept.set(written, { at: Date.parse(record.at), file: input.file, line, action: record, named: facts.named });
    }
  },
};

const KINDS = new Set<string>(actionSchema.shape.action.options);
const isOfKnownKind = (record: { action: string }): record is Action => KINDS.has(record.action);

/** The actions of all the files, in time order. A line that stands in two files counts once. */
export function actionsOf(files: readonly ScannedFile[]): ActionRecord[] {
  const own = files.filter(({ format }) => format === actions).sort((a, b) => compareText(b.input.file, a.input.file));
  const records = sortByTime([...new Map(own.flatMap((file) => [...file.actions])).values()]);
  // Where nothing else was found, they are what the user asked about.
  return own.length < files.length ? records : records.map((record) => ({ ...record, named: true }));
}
