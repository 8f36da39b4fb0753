import type { Records } from "../../model/records.js";
import { LONGEST_LINE } from "../../system/line-splitter.js";
import { MIB } from "../../system/read-file.js";
import { formatCount, plural } from "../../util/text.js";
import { actionsOf } from "../formats/actions.js";
import { journalRecordsOf } from "../journal/records.js";
import type { TextPool } from "../scan/text-pool.js";
import { dateFiles, type TimeOptions } from "./date-files.js";
import { logRecordsOf } from "./log-records.js";
import type { Notes } from "./notes.js";
import type { ScannedFile } from "./scanned-file.js";
import { storiesOf } from "./stories.js";

/** Merges what was scanned into the records of each journal and log. */
export function mergeFiles(files: ScannedFile[], texts: TextPool, options: TimeOptions, notes: Notes) {
  const inputs = files.map(({ input }) => input);
  for (const [index, file] of files.entries()) {
    file.numberAs(index);
    noteSkipped(file, notes);
  }
  const logFiles = dateFiles(
    files.filter(({ dated }) => dated.streaks.length > 0),
    options,
    notes,
  );
  const logs = storiesOf(logFiles).flatMap((story) =>
    story[0] ? logRecordsOf(story[0].file.format, story, inputs, texts) : [],
  );
  texts.decodeAll();
  return {
    inputs,
    logs,
    journals: journalRecordsOf(files, options.now, notes),
    actions: actionsOf(files),
  } satisfies Partial<Records>;
}

function noteSkipped({ input, overlong }: ScannedFile, notes: Notes): void {
  const { file, skipped, skippedAt } = input;
  if (skipped === 0) return;
  const where = `${skipped === 1 ? "line" : "lines"} ${skippedAt.join(", ")}${skipped > skippedAt.length ? ", …" : ""}`;
  const tooLong = overlong > 0 ? ` Of these, ${formatCount(overlong)} had more than ${LONGEST_LINE / MIB} MiB.` : "";
  notes.add("skipped", `Skipped ${plural(skipped, "undated or damaged line")} in ${file} (${where}).${tooLong}`);
}
