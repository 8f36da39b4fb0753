import { SECOND } from "../../util/duration.js";
import type { LogFormat } from "../format.js";
import { ArgusReader } from "./argus/reader.js";
import { MESSAGE_WINDOW, RULES } from "./argus/rules.js";
import { dropQuotedLines, settleArgus } from "./argus/settle.js";
import { ARGUS_QUOTING } from "./quoting.js";

/** argus's daemon.log and supervisor.log, in all three grammars. Other Go programs log in the same shape. */
export const argus: LogFormat = {
  name: "argus",
  quoting: ARGUS_QUOTING,
  supervisor: "argus",
  rules: RULES,
  // The revive is logged after the signal, so its exit can come first.
  pairing: { beforeMs: 2 * SECOND, afterMs: 30 * SECOND, messageMs: MESSAGE_WINDOW, supervised: false },
  runsAgents: true,
  chatters: true,
  groupNoun: "orchestrator",
  startsCanBeMissing: true,
  companions: /daemon|supervisor/,
  promptMark: " cmd=",
  unconfirmedAdvice:
    "With argus's supervisor on, an exit can be missing from daemon.log: supervisor.log may settle it.",
  shape: /^(?:time=\S+ level=\S+ msg=|\d{4}\/\d\d\/\d\d [\d:]{8} )/,
  signature:
    /^(?:time=\S+ level=\S+ msg="?(?:\[(?:hera|notify|pr)\] |runner[.:]|rpc\.St|hostwatch: |supervisor (?:listening|shutting down|session exited)"|daemon (?:listening" sockPath=|shutting down"$)|session exited" task=\S+ (?:pid=\d+ )?stopped=\w+ err=.*(?:lastOutputBytes|pending)=)|[\d/]{10} [\d:]{8} (?:INFO (?:\[hera\] |runner[.:]|rpc\.St|daemon listening sockPath=|session exited task=\S+ stopped=)|runner\.Start|rpc\.St\w+Session|daemon listening on \S+\.sock \(pid|session exited: task=\S+ stopped=))/,
  reader: (summary) => new ArgusReader(summary),
  settleFile: dropQuotedLines,
  settle: settleArgus,
  samples: [
    ["start 17", "2026/04/03 09:15:40 runner.Start: OK task=17 pid=4188"],
    ["exit 17", '2026/04/03 09:16:00 INFO session exited task=17 stopped=false err="exit status 1" lastOutputBytes=5'],
    ["", "time=2026-04-03T09:19:59.900Z level=INFO msg=runner.KickRerender task=17 cols=200 rows=50"],
    ["kick 17", 'time=2026-04-03T09:20:00.000Z level=INFO msg="[hera] revive" task_id=17 outcome=kicked_stuck'],
    ["exit 17", 'time=2026-04-03T09:20:01.000Z level=INFO msg="session exited" task=17 stopped=true err=<nil>'],
    ["daemon-stop", 'time=2026-04-03T09:21:00.000Z level=INFO msg="daemon shutting down"'],
  ],
};
