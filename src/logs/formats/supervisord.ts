import { SUPERVISED } from "../format.js";
import { textFormat } from "../scan/readers.js";

export const supervisord = textFormat({
  name: "supervisord",
  pairing: SUPERVISED,
  shape: /^\d{4}-\d\d-\d\d [\d:]{8},\d{3} [A-Z]{4} /,
  signature:
    /^[\d-]{10} [\d:]{8},\d{3} [A-Z]{4} (?:spawned: '|(?:exited|stopped): \S+ \(|success: \S+ entered|supervisord started|waiting for .+ to (?:stop|die)$|reaped unknown pid)/,
  // The level differs between versions, so it is passed over.
  heads: ["{time} {_} ", "{time}"],
  rules: [
    { kind: "start", match: "spawned: '{session}' with pid" },
    { kind: "kick", match: "waiting for {session} to stop$" },
    { kind: "kick", match: "waiting for {session} to die$", separator: ", " },
    { kind: "escalate", match: "killing '{session}' ({_}) with SIGKILL" },
    { kind: "exit", exit: "stopped", match: "stopped: {session} ({status})$" },
    { kind: "exit", exit: "ended", match: "exited: {session} ({status}; expected)$" },
    { kind: "exit", exit: "crashed", match: "exited: {session} ({status}; not expected)$" },
    { kind: "daemon-start", match: "supervisord started with pid" },
    { kind: "daemon-stop", stopsAll: true, match: "received {status} indicating {_} request" },
  ],
  samples: [
    ["daemon-start", "2026-11-02 09:00:00,123 INFO supervisord started with pid 400"],
    ["start web", "2026-11-02 09:00:01,123 INFO spawned: 'web' with pid 4120"],
    ["kick web", "2026-11-02 09:01:00,123 INFO waiting for web to stop"],
    ["escalate web", "2026-11-02 09:01:10,123 WARN killing 'web' (4120) with SIGKILL"],
    ["exit web", "2026-11-02 09:01:10,200 WARN stopped: web (terminated by SIGKILL)"],
    ["daemon-stop", "2026-11-02 09:02:00,000 WARN received SIGTERM indicating exit request"],
  ],
});
