import type { LogFormat } from "../format.js";
import { SPACE, seek } from "../scan/ascii.js";
import { RULE, SESSION } from "../scan/event-table.js";
import type { RangeSummary } from "../scan/range-summary.js";
import { lazily, type TemplateRule, Templates } from "../scan/templates.js";
import { StampedLines, SUPERVISED } from "./supervised.js";

const WAITING_FOR_MANY: TemplateRule = { name: "kick", kind: "kick", match: "waiting for {session} to die$" };

const RULES: TemplateRule[] = [
  { name: "start", kind: "start", match: "spawned: '{session}' with pid" },
  { name: "kick", kind: "kick", match: "waiting for {session} to stop$" },
  WAITING_FOR_MANY,
  { name: "escalation", kind: "escalate", match: "killing '{session}' ({_}) with SIGKILL" },
  { name: "exit", kind: "exit", exit: "stopped", match: "stopped: {session} ({status})$" },
  { name: "exit", kind: "exit", exit: "ended", match: "exited: {session} ({status}; expected)$" },
  { name: "exit", kind: "exit", exit: "crashed", match: "exited: {session} ({status}; not expected)$" },
  { name: "daemon start", kind: "daemon-start", match: "supervisord started with pid" },
  // It stops every program before it leaves.
  { name: "shutdown", kind: "daemon-stop", match: "received {detail} indicating exit request" },
  { name: "shutdown", kind: "daemon-stop", match: "received {detail} indicating restart request" },
];

const templates = lazily(() => new Templates(RULES));

/** `2026-11-02 09:00:00,123 INFO spawned: 'web' with pid 4120` */
export const supervisord: LogFormat = {
  name: "supervisord",
  rules: RULES,
  pairing: SUPERVISED,
  shape: /^\d{4}-\d\d-\d\d [\d:]{8},\d{3} [A-Z]{4} /,
  signature:
    /^[\d-]{10} [\d:]{8},\d{3} [A-Z]{4} (?:spawned: '|(?:exited|stopped): \S+ \(|success: \S+ entered|supervisord started|waiting for .+ to (?:stop|die)$|reaped unknown pid)/,

  reader(summary) {
    const rules = templates();
    return new StampedLines(summary, (view, stampEnd, end) => {
      // The level differs between versions, so it is passed over.
      const row = rules.apply(summary, view, seek(view, SPACE, stampEnd + 1, end) + 1, end);
      if (row >= 0 && summary.events.rule(row) === WAITING_FOR_MANY) kickEach(summary, row);
    });
  },
};

function kickEach(summary: RangeSummary, row: number): void {
  const { events, texts } = summary;
  for (const [index, name] of texts.text(events.get(row, SESSION)).split(", ").entries()) {
    events.set(index === 0 ? row : summary.event(events.get(row, RULE)), SESSION, texts.idOf(name));
  }
}
