import type { LogFormat } from "../format.js";
import { CLOSE_BRACKET, CLOSE_PAREN, GREATER, OPEN_BRACKET, OPEN_PAREN, SLASH, seek } from "../scan/ascii.js";
import { GROUP, NAME, SESSION } from "../scan/event-table.js";
import type { RangeSummary } from "../scan/range-summary.js";
import { lazily, type TemplateRule, Templates } from "../scan/templates.js";
import { StampedLines, SUPERVISED } from "./supervised.js";

const RULES: TemplateRule[] = [
  { name: "start", kind: "start", match: "Successfully spawned " },
  { name: "kick", kind: "kick", match: "signaled service: {status}" },
  { name: "exit", kind: "exit", exit: "ended", status: "exit(0)", match: "exited due to exit(0)" },
  { name: "exit", kind: "exit", exit: "stopped", match: "exited due to {status} | sent by launchd[" },
  { name: "exit", kind: "exit", exit: "crashed", match: "exited due to {status} |" },
  { name: "exit", kind: "exit", exit: "crashed", match: "exited due to {status}, ran for" },
  { name: "exit", kind: "exit", exit: "crashed", match: "exited due to {status}" },
];

const templates = lazily(() => new Templates(RULES));

/** `2024-03-24 20:15:29.334786 (system/com.example.job [7544]) <Notice>: exited due to exit(1)` */
export const launchd: LogFormat = {
  name: "launchd",
  rules: RULES,
  pairing: SUPERVISED,
  signature: /^\d{4}-\d\d-\d\d [\d:]{8}\.\d{6} (?:\(.*?\) )?<\w+>: /,

  reader(summary) {
    const rules = templates();
    return new StampedLines(summary, (view, stampEnd, end) => {
      if (view.getUint8(stampEnd + 1) !== OPEN_PAREN) return;
      const levelEnd = seek(view, GREATER, stampEnd, end);
      const row = rules.apply(summary, view, levelEnd + 3, end);
      if (row >= 0) nameService(summary, view, row, stampEnd + 2, levelEnd);
    });
  },
};

// The line names `domain/label [PID]) <Level`. The pid changes with each run, so it is no part of the session.
function nameService({ events, texts }: RangeSummary, view: DataView, row: number, start: number, levelEnd: number) {
  let end = levelEnd;
  while (end > start && view.getUint8(end) !== CLOSE_PAREN) end--;
  if (view.getUint8(end - 1) === CLOSE_BRACKET) {
    while (end > start && view.getUint8(end) !== OPEN_BRACKET) end--;
    end--;
  }
  let label = end;
  while (label > start && view.getUint8(label - 1) !== SLASH) label--;
  events.set(row, SESSION, texts.idOfBytes(view, start, end));
  events.set(row, NAME, texts.idOfBytes(view, label, end));
  events.set(row, GROUP, texts.idOfBytes(view, start, label - 1));
}
