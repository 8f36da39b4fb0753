import { known, type Measured, unknown } from "../../util/measured.js";
import { readHomeFile } from "./home.js";

const BACKLOG = "data/backlog.md";
const HEADING = /^##?[ \t]/;
const OPEN_SECTION = /^##[ \t]+(in[ -]flight|queued)[ \t]*(\(\d+\))?[ \t:#]*$/i;
const LIST_ITEM = /^([-*+]|\d+[.)])[ \t]+(?![-* \t]*$)/;
const FENCE = /^(```|~~~)[^`]*$/;

/** The items under "In flight" and "Queued". The section decides, not the checkbox. */
export function countBacklog(home: string): Measured<number> {
  const file = readHomeFile(home, BACKLOG);
  if (!file.known) return file;
  if (!file.value) return unknown(`${BACKLOG} does not exist`);
  const lines = file.value.text.split(/\r\n?|\n/);
  if (!lines.some((line) => OPEN_SECTION.test(line))) return unknown(`${BACKLOG} has no In flight or Queued section`);
  let count = 0;
  let inOpenSection = false;
  let inCode = false;
  for (const line of lines) {
    if (FENCE.test(line)) inCode = !inCode;
    else if (inCode) continue;
    else if (HEADING.test(line)) inOpenSection = OPEN_SECTION.test(line);
    else if (inOpenSection && LIST_ITEM.test(line)) count += 1;
  }
  return inCode ? unknown(`${BACKLOG} has a code block that never ends`) : known(count);
}
