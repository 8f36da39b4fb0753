import type { LogFormat } from "../format.js";
import { DETAIL, type EventTable, NAME, SESSION } from "../scan/event-table.js";
import { Literal } from "../scan/literal.js";
import { lazily, type TemplateRule, Templates } from "../scan/templates.js";
import type { TextPool } from "../scan/text-pool.js";
import { StampedLines, SUPERVISED } from "./supervised.js";

// pm2 prints SIGINT when there was no signal, so with that word only the code counts.
const exits = (app: string): TemplateRule[] =>
  (
    [
      { exit: "ended", status: "exit status 0", match: "code [0] via signal [SIGINT]" },
      { exit: "crashed", status: "exit status ", match: "code [{status}] via signal [SIGINT]" },
      { exit: "crashed", status: "signal ", match: "code [{_}] via signal [{status}]" },
    ] as const
  ).map((rule) => ({ name: "exit", kind: "exit", ...rule, match: `${app} exited with ${rule.match}` }));

const RULES: TemplateRule[] = [
  { name: "start", kind: "start", match: "App [{session}] starting in" },
  { name: "start", kind: "start", match: "Starting execution sequence in {_} for app name:{name} id:{detail}" },
  { name: "kick", kind: "kick", match: "Stopping app:{name} id:{detail}" },
  { name: "no-op", kind: "cancel", match: "app={name} id={detail} does not have a pid" },
  { name: "escalation", kind: "escalate", match: "Process with pid {_} still alive after" },
  ...exits("App [{name}] with id [{detail}] and pid [{_}],"),
  ...exits("App [{session}]"),
];

const templates = lazily(() => new Templates(RULES));
const USUAL = new Literal(": PM2 log: ");
const OTHERS = [": PM2 error: ", ": "].map((text) => new Literal(text));

/** `2026-11-02T09:00:00: PM2 log: App [web:0] starting in -fork mode-` */
export const pm2: LogFormat = {
  name: "pm2",
  rules: RULES,
  pairing: SUPERVISED,
  shape: /^\d{4}-\d\d-\d\d[T ][\d:.]{8,12}(?:Z| ?[+-][\d:]+)?: /,
  signature:
    /^[\d-]{10}[T ][^a-z]{8,20}: (?:PM2 (?:log|error): |App (?:\[|name:)|Stopping app:|Starting execution sequence)/,

  reader(summary) {
    const rules = templates();
    return new StampedLines(summary, (view, stampEnd, end) => {
      const prefix = USUAL.isAt(view, stampEnd, end) ? USUAL : OTHERS.find((other) => other.isAt(view, stampEnd, end));
      if (prefix) rules.apply(summary, view, stampEnd + prefix.length, end);
    });
  },

  settle: nameSessions,
};

// Some lines say `NAME:ID`, and others give the two apart.
function nameSessions(events: EventTable, texts: TextPool): void {
  const { size } = texts;
  const joined = new Map<number, number>();
  const names = new Map<number, number>();
  for (let row = 0; row < events.length; row++) {
    const name = events.get(row, NAME);
    const session = events.get(row, SESSION);
    if (name !== 0) {
      const key = name * size + events.get(row, DETAIL);
      if (!joined.has(key)) joined.set(key, texts.idOf(`${texts.text(name)}:${texts.text(events.get(row, DETAIL))}`));
      events.set(row, SESSION, joined.get(key) ?? 0);
    } else if (session !== 0) {
      if (!names.has(session)) names.set(session, texts.idOf(texts.text(session).replace(/:[^:]*$/, "")));
      events.set(row, NAME, names.get(session) ?? 0);
    }
  }
}
