import { type Draft, SUPERVISED } from "../format.js";
import { textFormat } from "../scan/readers.js";

export const launchd = textFormat({
  name: "launchd",
  pairing: SUPERVISED,
  signature: /^\d{4}-\d\d-\d\d [\d:]{8}\.\d{6} (?:\(.*?\) )?<\w+>: /,
  heads: ["{time} ({session}) <{_}>: ", "{time}"],
  rules: [
    { kind: "start", match: "Successfully spawned " },
    { kind: "kick", match: "signaled service: {status}" },
    {
      after: ["exited due to "],
      rules: [
        { kind: "exit", exit: "ended", status: "exit(0)", match: "exit(0)" },
        { kind: "exit", exit: "stopped", match: "{status} | sent by launchd[" },
        { kind: "exit", exit: "crashed", match: ["{status} |", "{status}, ran for", "{status}"] },
      ],
    },
  ],
  settle: nameServices,
  samples: [
    ["start system/job", "2026-11-02 09:00:00.000001 (system/job [70]) <Notice>: Successfully spawned job[70]"],
    ["kick system/job", "2026-11-02 09:01:00.000001 (system/job [70]) <Notice>: signaled service: Killed: 9"],
    ["exit system/job", "2026-11-02 09:01:01.000001 (system/job) <Notice>: exited due to SIGKILL | sent by launchd[1]"],
  ],
});

// A line names `domain/label [PID]`. The pid changes with each run, so it is no part of the session.
function nameServices(events: Draft): void {
  for (let row = 0; row < events.length; row++) {
    const service = events.field(row, "session")?.replace(/ ?\[[^[]*\]$/, "");
    if (service === undefined) continue;
    const slash = service.lastIndexOf("/");
    events.setField(row, "session", service);
    events.setField(row, "name", service.slice(slash + 1));
    events.setField(row, "group", service.slice(0, Math.max(0, slash)));
  }
}
