import { type Draft, type FormatRule, SUPERVISED } from "../format.js";
import { textFormat } from "../scan/readers.js";

// pm2 prints SIGINT when there was no signal, so with that word only the code counts.
const EXITS: FormatRule[] = [
  { kind: "exit", exit: "ended", status: "exit status 0", match: "code [0] via signal [SIGINT]" },
  { kind: "exit", exit: "crashed", status: "exit status ", match: "code [{status}] via signal [SIGINT]" },
  { kind: "exit", exit: "crashed", status: "signal ", match: "code [{_}] via signal [{status}]" },
];

export const pm2 = textFormat({
  name: "pm2",
  pairing: SUPERVISED,
  shape: /^\d{4}-\d\d-\d\d[T ][\d:.]{8,12}(?:Z| ?[+-][\d:]+)?: /,
  signature:
    /^[\d-]{10}[T ][^a-z]{8,20}: (?:PM2 (?:log|error): |App (?:\[|name:)|Stopping app:|Starting execution sequence)/,
  heads: ["{time}: PM2 log: ", "{time}: PM2 error: ", "{time}: ", "{time}"],
  rules: [
    { kind: "start", match: "Starting execution sequence in {_} for app name:{name} id:{id}" },
    { kind: "kick", match: "Stopping app:{name} id:{id}" },
    { kind: "cancel", match: "app={name} id={id} does not have a pid" },
    { kind: "escalate", match: "Process with pid {_} still alive after" },
    {
      after: ["App [{session}] "],
      rules: [
        { kind: "start", match: "starting in" },
        { after: ["exited with ", "with id [{id}] and pid [{_}], exited with "], rules: EXITS },
      ],
    },
  ],
  settle: nameSessions,
  samples: [
    ["start web:0", "2026-11-02T09:00:00: PM2 log: App [web:0] starting in -fork mode-"],
    ["", "2026-11-02T09:00:00: PM2 log: App [web:0] online"],
    ["kick web:0", "2026-11-02T09:01:00: PM2 log: Stopping app:web id:0"],
    ["exit web:0", "2026-11-02T09:01:01: PM2 log: App [web:0] exited with code [0] via signal [SIGINT]"],
    ["start web:0", "2026-11-02 09:02:00: Starting execution sequence in -fork mode- for app name:web id:0"],
  ],
});

// Some lines say `NAME:ID`, and others give the two apart.
function nameSessions(events: Draft): void {
  for (let row = 0; row < events.length; row++) {
    const [app, id] = [events.field(row, "name") ?? events.field(row, "session"), events.field(row, "id")];
    if (app === null) continue;
    events.setField(row, "name", id === null ? app.replace(/:[^:]*$/, "") : app);
    if (id !== null) events.setField(row, "session", `${app}:${id}`);
  }
}
