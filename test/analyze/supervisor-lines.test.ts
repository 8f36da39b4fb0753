// What each supervisor's lines come to: kicks, exits, pairs and causes. Every log here is synthetic.
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { argus, claude, reportOn, runOn, second, T0, text } from "../support/logs.js";

const words = (...parts) => parts.filter(Boolean).join(" ");
/** `KICK>EXIT session cause` for each kick, then `LINE session kind cause` for each other exit. */
const told = ({ kicks, exits }) => [
  ...kicks.map((kick) =>
    words(
      `${kick.line}>${kick.exit?.line ?? "none"}`,
      kick.session,
      kick.cause,
      kick.escalated && "escalated",
      kick.routine && "routine",
    ),
  ),
  ...exits.map(({ line, session, kind, cause }) => words(line, session, kind, cause !== "crash" && cause)),
];
/** Each line is `SECONDS message`. */
const logOf = (write, lines) => lines.map((line) => write(Number.parseFloat(line), line.replace(/^\S+ /, "")));
const local = (seconds) => second(seconds).slice(0, 19);
const spaced = (seconds) => local(seconds).replace("T", " ");

function table(format, write, rows) {
  test.each(rows)("%s", async (_, lines, expected, more = {}) => {
    const report = await reportOn(logOf(write, lines));
    expect([report.inputs[0].format, ...told(report)]).toEqual([format, ...expected]);
    expect(report).toMatchObject(more);
  });
}
const counted = (rules) => ({ inputs: [{ rules }] });

describe("systemd", () => {
  const program = (message) => (/^(?:kernel|systemd\S*|\S+\.sh):/.test(message) ? message : `systemd[1]: ${message}`);
  const write = (seconds, message) => `${local(seconds)}+0000 box ${program(message)}`;
  const STARTED = "0 Started job.service - Job.";
  const oom = (pid) => `kernel: Out of memory: Killed process ${pid} (node) total-vm:1kB, anon-rss:1kB`;
  const KILLED = "job.service: Main process exited, code=killed, status=9/KILL";
  const UNIT_OOM = "job.service: A process of this unit has been killed by the OOM killer.";

  // biome-ignore format: a log to a paragraph
  table("systemd", write, [
    ["the kernel's kill is tied to an exit by time alone, or by the unit's own report",
      [STARTED, `60 ${oom(7)}`, "61 job.service: Deactivated successfully.", "70 Started job.service - Job.", `90 ${oom(8)}`, `90 ${UNIT_OOM}`, `90 ${KILLED}`, "90 job.service: Failed with result 'oom-kill'."],
      ["2>3 job.service oom", "5>7 job.service oom"]],
    ["a kill in another control group is not tied to the unit that happens to exit",
      [STARTED, "60 kernel: oom-kill:constraint=CONSTRAINT_NONE,task_memcg=/user.slice/session-3.scope,task=node,pid=7,uid=0", `60 ${oom(7)}`, "60 job.service: Deactivated successfully."],
      ["3>3 7 oom", "4 job.service ended"], { kicks: [{ name: "node" }] }],
    ["a unit that outlives the kill of one process is not ended by it",
      [STARTED, `60 ${oom(7)}`, `60 ${UNIT_OOM}`, "900 Stopping job.service - Job...", "901 Stopped job.service - Job."],
      ["2>2 7 oom", "4>5 job.service"]],
    ["oomd's two lines are one kick",
      [STARTED, "60 systemd-oomd[3]: Killed /system.slice/job.service due to memory pressure for /system.slice being 70% > 50%", "60 job.service: systemd-oomd killed 2 process(es) in this unit.", `60 ${KILLED}`, "60 job.service: Failed with result 'signal'."],
      ["2>4 job.service oom"]],
    ["a result gives its cause to an exit with no kick",
      [STARTED, `60 ${KILLED}`, "60 job.service: Failed with result 'oom-kill'."],
      ["2 job.service crashed oom"], { exits: [{ status: "signal 9/KILL" }] }],
    ["each start that times out is a kick, and no crash",
      [0, 120].flatMap((at) => [`${at} Starting Job...`, ...["job.service: start operation timed out. Terminating.", "job.service: Failed with result 'timeout'.", "Failed to start Job.", "job.service: Scheduled restart job, restart counter is at 1.", "Stopped Job."].map((line) => `${at + 90} ${line}`)]),
      ["2>3 job.service timeout", "8>9 job.service timeout"], counted({ "no start": 2, retry: 2 })],
    ["a runtime limit is a timeout",
      [STARTED, "60 job.service: Service reached runtime time limit. Stopping.", "60 job.service: Failed with result 'timeout'."],
      ["2>3 job.service timeout"]],
    ...["Watchdog timeout (limit 3min)!", "Watchdog request (last status: n/a)!"].map((line) => [line,
      ["0 Started Job.", `60 job.service: ${line}`, "60 job.service: Main process exited, code=dumped, status=6/ABRT", "60 job.service: Failed with result 'watchdog'."],
      ["2>3 job.service watchdog"], { kicks: [{ name: "Job" }] }]),
    ["version 219 has lower case and no colons",
      ["0 Started Job.", "0 Starting Job...", "60 job.service watchdog timeout (limit 30s)!", "60 job.service: main process exited, code=killed, status=6/ABRT", "60 Unit job.service entered failed state.", "60 job.service failed.", "61 job.service holdoff time over, scheduling restart.", "61 Stopping Job...", "61 Started Job.", "90 Stopping Job...", "180 job.service stop-sigterm timed out. Killing.", "180 job.service: main process exited, code=killed, status=9/KILL", "180 Stopped Job."],
      ["3>4 job.service watchdog", "10>13 job.service escalated"]],
    ["the Stopped of a restart is no second exit",
      ["0 Started Job.", "60 job.service: Main process exited, code=exited, status=1/FAILURE", "60 job.service: Unit entered failed state.", "60 job.service: Failed with result 'exit-code'.", "65 job.service: Service hold-off time over, scheduling restart.", "65 Stopped Job.", "65 Started Job."],
      ["2 job.service crashed"]],
    ["giving up is no stop and no crash",
      [STARTED, ...["job.service: Deactivated successfully.", "job.service: Scheduled restart job, restart counter is at 5.", "Stopped job.service - Job.", "job.service: Start request repeated too quickly.", "job.service: Failed with result 'start-limit-hit'.", "Failed to start job.service - Job."].map((line) => `1 ${line}`)],
      ["2 job.service ended"], counted({ "gave up": 1, "no start": 0 })],
    ["a path and a socket that share a service's description, and a SIGHUP, kick nothing",
      ["0 Started Job.", ...["job.service: Deactivated successfully.", "Stopped Job.", "job.path: Deactivated successfully.", "Stopped Job.", "Stopping Job...", "Started Job.", "job.socket: Deactivated successfully.", "Closed Job.", "Stopping Job...", "Listening on Job.", "Starting Job...", "log.service: Sent signal SIGHUP to main process 5 (log) on client request."].map((line) => `60 ${line}`)],
      ["2 job.service stopped"], counted({ start: 2 })],
    ["a unit with no description is not taken for the description after it",
      ["Stopping a@0.service...", "Stopping Other...", "Stopped a@0.service.", "Stopped Other."].map((line) => `0 systemd[900]: ${line}`),
      ["1>3 a@0.service", "2>4 Other"]],
    ["syslog with no pids is read, however few its lines",
      [...Array(8).fill("0 run.sh: working"), "9 systemd: job.service: main process exited, code=exited, status=3/NOTIMPLEMENTED", "9 systemd: Unit job.service entered failed state.", "9 systemd: job.service failed."],
      ["9 job.service crashed"]],
    ["a user's oneshot ends when it is finished",
      ["0 systemd[900]: Starting job.service - Job...", "1 systemd[900]: Finished job.service - Job."],
      ["2 job.service ended"]],
    ["a oneshot that remains after its exit can be stopped later",
      ["0 Starting job.service - Job...", "1 Finished job.service - Job.", "60 job.service: Succeeded.", "60 Stopped job.service - Job.", "60 Stopping job.service - Job..."],
      ["5>3 job.service", "2 job.service ended"], { stops: [] }],
    ["a user's logout is a shutdown of that user's units, and not of the host",
      ["0 Stopping job.service - Job...", "0 systemd[900]: Stopping a.service - A...", "1 systemd[900]: Stopped a.service - A.", "1 systemd[900]: Reached target shutdown.target - Shutdown.", "1 Stopped job.service - Job."],
      ["1>5 job.service", "2>3 a.service shutdown routine"], counted({ "host stop": 0 })],
    ["a power-off is told once",
      [STARTED, "60 Reached target Shutdown.", "60 Reached target Power-Off."],
      [], counted({ "host stop": 1 })],
    ["a sleep that both the kernel and systemd-sleep tell of is one",
      [STARTED, "60 systemd-sleep[5]: Performing sleep operation 'suspend'...", "9000 kernel: PM: suspend entry (deep)", "9000 systemd-sleep[5]: System returned from sleep operation 'suspend'.", "9000 kernel: PM: suspend exit"],
      [], { ...counted({ suspend: 1, resume: 1 }), gaps: [{ cause: "sleep" }] }],
    ["a unit whose starts cannot be told from others' is not said to stay down",
      ["0 Started One.", "0 Started Two.", "60 job.service: Main process exited, code=exited, status=1/FAILURE", "90 Started One."],
      ["3 job.service crashed"], { stops: [] }],
  ]);

  const iso = (seconds) => `${local(seconds)}+00:00`;
  test.each([
    ["short-full", (at, message) => `Fri ${spaced(at)} UTC box systemd[1]: ${message}`],
    ["with-unit", (at, message) => `Fri ${spaced(at)} UTC box init.scope[1]: ${message}`],
    [
      "with-unit, for a user",
      (at, message) => `Fri ${spaced(at)} UTC box user@1000.service/init.scope[900]: ${message}`,
    ],
    ["short-unix", (at, message) => `${T0 / 1000 + at}.000000 box systemd[1]: ${message}`],
    ["short-iso-precise", (at, message) => `${local(at)}.000000+00:00 box systemd[1]: ${message}`],
    ["short-iso --no-hostname", (at, message) => `${iso(at)} systemd[1]: ${message}`],
    ["short --no-hostname", (at, message) => `Aug 28 ${local(at).slice(11)} systemd[1]: ${message}`],
  ])("journalctl -o %s is read", async (_, line) => {
    const report = await reportOn(
      [line(0, "Stopping a.service - A..."), line(5, "Stopped a.service - A.")],
      ["--year", "2026"],
    );
    expect(report).toMatchObject({
      inputs: [{ format: "systemd" }],
      kicks: [{ at: second(0), exit: { at: second(5) } }],
    });
  });

  test("in JSON, oomd's kill and a power-off are read", async () => {
    const record = (SYSLOG_IDENTIFIER, MESSAGE, UNIT) =>
      JSON.stringify({ __REALTIME_TIMESTAMP: `${T0}000`, SYSLOG_IDENTIFIER, MESSAGE, UNIT });
    const report = await reportOn([
      record("systemd-oomd", "Killed /system.slice/job.service due to memory pressure"),
      record("systemd", KILLED, "job.service"),
      record("systemd", "Reached target poweroff.target - System Power Off.", "poweroff.target"),
    ]);
    expect([told(report), report.inputs[0].rules["host stop"]]).toEqual([["1>2 job.service oom"], 1]);
  });

  const JSON_RECORD = `{"__CURSOR":"s=1","__REALTIME_TIMESTAMP":"${T0}000","MESSAGE":"hello"}`;
  test.each([
    ["export", ["__CURSOR=s=1;i=1", `__REALTIME_TIMESTAMP=${T0}000`, "MESSAGE=hello"]],
    ["verbose", [`Fri ${spaced(0)}.000000 UTC [s=${"a".repeat(32)};i=1]`, "    MESSAGE=hello"]],
    ["json-sse", [`data: ${JSON_RECORD}`]],
    ["json-seq", [`\x1e${JSON_RECORD}`]],
    ["short-monotonic", ["[    1.000000] box systemd[1]: Started A."]],
  ])("journalctl -o %s is refused, with the form that works", async (_, lines) => {
    expect(await runOn(lines)).toMatchObject({ code: 3, stderr: expect.stringContaining("use -o json") });
  });
});

describe("pm2", () => {
  const exit = (app, code = 0) => `App [${app}] exited with code [${code}] via signal [SIGINT]`;
  const reload = (at) => [
    `${at} App [web:0] starting in -cluster mode-`,
    `${at} Stopping app:web id:_old_0`,
    `${at} ${exit("web:_old_0")}`,
  ];
  const MEMORY = "[PM2][WORKER] Process 0 restarted because it exceeds --max-memory-restart value (current_memory=9)";

  // biome-ignore format: a log to a paragraph
  table("pm2", (at, message) => `${local(at)}: PM2 log: ${message}`, [
    ["a changed file explains the kick of each instance, once, and is named",
      ["1 Change detected on path logs/out.log for app web - restarting", "1 Stopping app:web id:0", "1 Stopping app:web id:1", `1 ${exit("web:0")}`, "1 App [web:0] starting in -fork mode-", "9 Stopping app:web id:0"],
      ["2>4 web:0 watch", "3>none web:1 watch", "6>none web:0"], { kicks: [{ reason: "logs/out.log" }, {}, { reason: null }] }],
    ["a memory limit explains only that process's kick",
      [`0 ${MEMORY}`, "0 Stopping app:job id:1", "0 Stopping app:web id:0", `1 ${exit("web:0")}`, `1 ${exit("job:1")}`],
      ["2>5 job:1", "3>4 web:0 memory"]],
    ["a reload is one session, with no downtime",
      ["0 App [web:0] online", ...reload(60), "9000 pid=1 msg=process killed"],
      ["3>4 web:0 reload routine"], { sessionCount: 1, stops: [], gaps: [] }],
    ["a reload that the memory limit set off keeps that cause",
      ["0 App [web:0] online", `60 ${MEMORY}`, ...reload(60)],
      ["4>5 web:0 memory"], { stops: [] }],
    ["an old process that leaves before it is told to ends nothing",
      [...reload(0), "60 App [web:0] starting in -cluster mode-", `61 ${exit("web:_old_0")}`],
      ["2>3 web:0 reload routine"], { stops: [] }],
    ["it gives up on the app that just exited",
      [`0 ${exit("job:1", 1)}`, `0 ${exit("web:0", 1)}`, '0 Script /a.js had too many unstable restarts (16). Stopped. "errored"'],
      ["1 job:1 crashed", "2 web:0 crashed"], { stops: expect.arrayContaining([expect.objectContaining({ session: "web:0", cause: "gave-up" })]) }],
    ["the kicks of its own stop are a shutdown",
      ["0 App [web:0] online", "60 pm2 has been killed by signal, dumping process list before exit...", "60 Stopping app:web id:0", `60 ${exit("web:0")}`, "61 PM2 successfully stopped"],
      ["3>4 web:0 shutdown routine"]],
  ]);
  table("pm2", (at, message) => `${spaced(at)}: ${message}`, [
    [
      "older lines are read",
      [
        `0 ${MEMORY}`,
        "0 Stopping app:web id:0",
        "1 App name:web id:0 disconnected",
        "1 App name:web id:0 exited with code 100",
        "2 App name:job id:1 exited with code SIGSEGV",
        "3 App name:cron id:2 exited with code 0",
      ],
      ["2>4 web:0 memory", "5 job:1 crashed", "6 cron:2 ended"],
      { exits: [{ status: "signal SIGSEGV" }, { status: "exit status 0" }] },
    ],
  ]);
  table("pm2", (at, message) => `[${spaced(at)}] PM2 log: ${message}`, [
    [
      "a bracketed stamp is read",
      [
        "0 Starting execution sequence in -cluster mode- for app name:web id:0",
        "0 App name:web id:0 online",
        "9 App [web] with id [0] and pid [5], exited with code [0] via signal [SIGINT]",
      ],
      ["3 web:0 ended"],
      counted({ start: 1 }),
    ],
  ]);
});

describe("supervisord", () => {
  const write = (at, message) => `${spaced(at)},000 INFO ${message}`;
  const life = (at, pid) => [
    `${at} supervisord started with pid ${pid}`,
    `${at + 1} spawned: 'web' with pid ${pid + 1}`,
  ];
  const gaveUp = (name) => `9 gave up: ${name} entered FATAL state, too many start retries too quickly`;
  const CRASH = "exited: web (terminated by SIGKILL; not expected)";

  // biome-ignore format: a log to a paragraph
  table("supervisord", write, [
    ["programs that cannot be spawned are told apart",
      ["1 spawnerr: can't find command 'a'", "1 spawnerr: unknown error making dispatchers for 'c': EACCES", "1 spawnerr: can't find command 'b'", gaveUp("c"), gaveUp("first"), gaveUp("second")],
      [], { ...counted({ "no start": 3, "gave up": 3 }), stops: [{ cause: "gave-up" }, { cause: "gave-up" }, { cause: "gave-up" }] }],
    ["a start that keeps its pid ends a reload",
      [...life(0, 400), "60 waiting for web to die", "63 waiting for web to die", "64 stopped: web (exit status 0)", ...life(64, 400)],
      ["3>5 web shutdown routine"], { ...counted({ shutdown: 1 }), findings: 0 }],
    ["in a container, where the pid is always the same, it does not",
      [...life(0, 1), ...life(600, 1)],
      [], counted({ shutdown: 0, "daemon start": 2 })],
    ["a second supervisord beside the first is no death of the first",
      [...life(0, 400), ...life(60, 500), `70 ${CRASH}`, `80 ${CRASH}`],
      ["5 web crashed", "6 web crashed"], counted({ "daemon start": 1 })],
  ]);

  test.each([
    ["a file", (lines) => lines],
    ["a stream", (lines) => gzipSync(text(lines))],
  ])("inside systemd's journal, in %s, is read beside systemd's own lines", async (_, pack) => {
    const under = (at, program, message) => `${local(at)}+0000 box ${program}: ${message}`;
    const lines = [
      under(0, "systemd[1]", "Started supervisor.service - Supervisor."),
      ...logOf((at, message) => under(at, "supervisord[400]", write(at, message)), [...life(0, 400), `30 ${CRASH}`]),
      under(60, "systemd[1]", "Stopping supervisor.service - Supervisor..."),
    ];
    const report = await reportOn({ journal: pack(lines) });
    expect(report.inputs).toMatchObject([
      { format: "systemd", skipped: 0 },
      { format: "supervisord", skipped: 0 },
    ]);
    expect(report.timelines.map(({ label }) => label).sort()).toEqual(["journal", "journal (supervisord)"]);
    expect(told(report)).toEqual(["5>none supervisor.service", "4 web crashed"]);
  });
});

describe("launchd", () => {
  const ended = (why) =>
    `0 exited with exit reason (namespace: 1 code: 0x7) - JETSAM_REASON_MEMORY_${why}, ran for 600ms`;
  table("launchd", (at, message) => `${spaced(at)}.000001 (gui/501/job [35]) <Notice>: ${message}`, [
    ["jetsam's kill is for want of memory", [ended("PERPROCESSLIMIT")], ["1 gui/501/job crashed oom"]],
    ["its ending of an idle service is not", [ended("IDLE_EXIT")], ["1 gui/501/job ended"]],
  ]);
  const service = "com.apple.xpc.launchd[1] (com.example.job[50]): Service exited";
  table("launchd", (at, message) => `Aug 28 ${local(at).slice(11)} mac ${message}`, [
    [
      "system.log names a killer, and logs no start from which to time a stop",
      [
        `0 ${service} due to SIGKILL | sent by killall[60]`,
        `9 ${service} with abnormal code: 1`,
        "60 shutdown[70]: SHUTDOWN_TIME: 1 0",
        "9000 bootlog[0]: BOOT_TIME 2 0",
      ],
      ["1 com.example.job crashed", "2 com.example.job crashed"],
      {
        exits: [{ status: "SIGKILL | sent by killall" }, { status: "exit status 1" }],
        gaps: [{ cause: "reboot" }],
        stops: [],
      },
    ],
  ]);
});

describe("gunicorn", () => {
  const write = (at, message) => `[${spaced(at)} +0000] ${message.replace(/^(\d+) /, "[$1] [INFO] ")}`;
  const serving = ["0 100 Starting gunicorn 23.0.0", "0 101 Booting worker with pid: 101"];
  const refused = (at, pid) => [
    `${at} ${pid} Starting gunicorn 23.0.0`,
    `${at + 5} ${pid} Can't connect to /run/web.sock`,
  ];
  // biome-ignore format: a log to a paragraph
  table("gunicorn", write, [
    ["a worker's timeout is the watchdog's, whatever the master guesses of memory",
      ["0 100 WORKER TIMEOUT (pid:101)", "1 100 Worker with pid 101 was terminated due to signal 6", "1 102 Booting worker with pid: 102", "40 100 WORKER TIMEOUT (pid:102)", "41 100 Worker (pid:102) was sent SIGKILL! Perhaps out of memory?"],
      ["1>2 101 watchdog", "4>5 102 watchdog"]],
    ["three lines of one failure to boot are one crash, after which the master gives up",
      ["0 100 Starting gunicorn 23.0.0", "0 101 Booting worker with pid: 101", "1 101 Worker exiting (pid: 101)", "1 100 Worker (pid:101) exited with code 3", "1 100 Worker (pid:101) exited with code 3.", "1 100 Shutting down: Master", "1 100 Reason: Worker failed to boot."],
      ["4 101 crashed"], counted({ "gave up": 1, shutdown: 0 })],
    ["an older master tells nothing of a worker that threw",
      ["0 101 Booting worker with pid: 101", "1 101 Exception in worker process", "1 101 Worker exiting (pid: 101)"],
      ["2 101 crashed"]],
    ["masters that cannot listen leave one gap, and none of them died",
      [...refused(0, 100), ...refused(60, 110), "3605 120 Starting gunicorn 23.0.0", "3605 121 Booting worker with pid: 121"],
      [], { findings: 1, gaps: [{ from: second(5), backAt: second(3605), why: "gunicorn could not listen on /run/web.sock" }] }],
    ["a master that cannot listen does not shorten the outage before it",
      [...serving, "60 100 Handling signal: term", ...refused(3000, 110), "3660 120 Starting gunicorn 23.0.0", "3660 121 Booting worker with pid: 121"],
      [], { gaps: [{ cause: "shutdown", from: second(60), backAt: second(3660) }] }],
    ["masters that are refused beside a working one do no harm, and do not hide its shutdown",
      [...serving, ...refused(60, 200), ...refused(120, 210), "900 100 Handling signal: term"],
      [], { gaps: [{ cause: "shutdown", from: second(900) }] }],
    ["a master that cannot listen is known by its attempts, where its start is not logged",
      ["0 100 Connection in use: ('0.0.0.0', 8000)", "0 100 Retrying in 1 second.", "5 100 Can't connect to ('0.0.0.0', 8000)", "600 101 hello"],
      [], { findings: 1, gaps: [{ state: "unknown" }] }],
    ["an app's own trouble with a connection is no master's",
      [...serving, "60 100 Handling signal: term", "61 101 Can't connect to MySQL server on 'db'"],
      [], counted({ "daemon failed": 0 })],
    ["a worker that outlived its master did not end in good order",
      [...serving, "60 101 Parent changed, shutting down: <Worker 101>", "60 101 Worker exiting (pid: 101)", ...refused(3600, 200)],
      ["3 101 crashed"], { gaps: [{ state: "quiet", finding: true }] }],
    ["an old master's stop leaves the new one's workers up",
      ["0 100 Starting gunicorn 23.0.0", "0 101 Booting worker with pid: 101", "60 200 Starting gunicorn 23.0.0", "60 201 Booting worker with pid: 201", "70 100 Handling signal: term", "70 101 Worker exiting (pid: 101)", "71 100 Shutting down: Master"],
      ["6 101 ended"], { gaps: [] }],
  ]);
});

describe("Gas Town", () => {
  const heartbeats = Array.from({ length: 30 }, (_, index) => `${180 * index} Heartbeat starting (recovery-focused)`);
  const dead = (bead) => `CRASH DETECTED: polecat shop/nux has hook_bead=${bead} but session gt-nux is dead`;
  // biome-ignore format: a log to a paragraph
  table("gastown", (at, message) => `${spaced(at).replaceAll("-", "/")} ${message}`, [
    ["the next start confirms a kick, and a nudge is none",
      ["0 Deacon stuck for 20m0s - nudging session", "60 Stuck-agent-dog: killing stuck Deacon session hq-deacon (reason: stale)", "65 Deacon started successfully"],
      ["2>3 deacon watchdog"]],
    ["a death that each heartbeat reports again is one crash",
      [`0 ${dead("a")}`, `180 ${dead("a")}`, `360 ${dead("a")}`, `540 ${dead("b")}`],
      ["1 shop/nux crashed", "4 shop/nux crashed"]],
    ["heartbeats are activity, and their absence a silence",
      [...heartbeats, "9000 Heartbeat starting (recovery-focused)"],
      [], { gaps: [{ state: "silent", lastSeen: second(180 * 29) }] }],
  ]);
});

describe("Claude Code's daemon", () => {
  const write = (at, message) =>
    message.startsWith("bg") ? `[${second(at)}] [bg] ${message}` : claude.daemon(at / 60, message);
  const LOST = "auth: proactive refresh failed, signalling re-auth required";
  const retire = (at, id, why) => [`${at} bg retire ${id}: ${why}`, `${at + 1} bg settled ${id} (done)`];
  const outage = (from, to) => ({ gaps: [{ cause: "login", segments: [{ from: second(from), to: second(to) }] }] });

  // biome-ignore format: a log to a paragraph
  table("claude", write, [
    ["a retirement has its cause, and is routine or not whether it came early or not",
      [...retire(0, "a", "idle-prompt, idle 4m [low memory]"), ...retire(9, "b", "settled, idle 1m [low memory]"), ...retire(19, "c", "idle-prompt, idle 61m"), ...retire(29, "d", "stale-spare, idle 8h")],
      ["1>2 a memory", "3>4 b memory routine", "5>6 c idle", "7>8 d routine"]],
    ["low memory is remarked on, and is no cause",
      ["0 bg: low memory (90MB free) — retiring settled workers before spawning a", "0 bg claimed-spare a (fleet)", "15 bg settled a (killed)"],
      ["3 a unclear"], counted({ remark: 1 })],
    ["an older daemon's idle exit is routine",
      ["0 ─── daemon start ───", "1 bg spawned a (slash)", "600 bg settled a (done)", "605 idle 5s with no clients — exiting", "605 shutting down"],
      ["3 a ended"], { findings: 0 }],
    ...["proactive refresh succeeded", "scheduling proactive refresh in 28560s", "token refreshed via keychain re-check retry", "token found via keychain re-check"].map((line) => [`a login outage ends with "${line}"`,
      ["0 auth: scheduling proactive refresh in 60s", `60 ${LOST}`, `1500 auth: ${line}`],
      [], { ...outage(60, 1500), ...counted({ "login back": 1 }) }]),
    ["an adoption with no count of respawns still counts the dead",
      ["0 ─── daemon start ───", "1 bg spawned a (slash)", "9000 ─── daemon start ───", "9001 bg adopt: adopted=0 dead=1"],
      [], { ...counted({ adopt: 1 }), summary: expect.stringContaining("a was lost") }],
  ]);
  table("claude", (at, message) => `${second(at)} [supervisor] ${message}`, [
    [
      "a stamp with no brackets is read, and a retry is no outage",
      ["0 auth: proactive refresh failed, retrying in ~60s (token still valid)", `60 ${LOST}`],
      [],
      { gaps: [{ cause: "login", evidence: [{ line: 2 }] }] },
    ],
  ]);
});

describe("argus", () => {
  const RERENDER = "runner.KickRerender task=1 cols=200 rows=50";
  const EXIT = 'task=1 stopped=true err="exit status 143" pending=true lastOutputBytes=5';
  const REVIVE = '"[hera] revive" orch=docs role=video task_id=1 outcome=kicked_stuck';
  table("argus", argus.line, [
    [
      "a restart in place is a kick",
      [0, 60].flatMap((at) => [`${at} ${RERENDER}`, `${at + 1} "session exited" ${EXIT}`]),
      ["1>2 1", "3>4 1"],
    ],
    [
      "one beside a revive is the same kick",
      [`0 ${RERENDER}`, `0.1 "session exited" ${EXIT}`, `0.2 ${REVIVE}`],
      ["3>2 1"],
    ],
  ]);
  table("argus", (at, message) => `${spaced(at).replaceAll("-", "/")} INFO ${message}`, [
    [
      "April's grammar is read, by whole messages",
      [
        "0 daemon listening sockPath=/x pid=1",
        "1 runner.Start: OK task=1 pid=10",
        `5 ${RERENDER}`,
        `6 session exited ${EXIT}`,
        "6 session exited, closing stream clients task=1",
        '60 session exited task=1 stopped=false err="exit status 1" lastOutputBytes=5',
      ],
      ["3>4 1", "6 1 crashed"],
      { inputs: [{ skipped: 0, rules: { start: 1, "daemon start": 1 } }] },
    ],
  ]);
});

describe("a pattern alone", () => {
  const LOG = ["signal 9", "signal 11", "code 0", "signal 15"].map(
    (how, at) => `${second(at)} child ${at + 1}0 exited on ${how}`,
  );

  test("--exit tells crashes by their status, and leaves the kicks unknown", async () => {
    const report = await reportOn(LOG, ["--exit", "child (?<session>\\d+) exited on (?<status>.*)"]);
    expect(told(report)).toEqual(["1 10 crashed", "2 20 crashed", "3 30 ended", "4 40 unclear"]);
    expect(report.unknowns.join()).toContain("Whether there were kicks");
  });

  test("--kick leaves the exits unknown", async () => {
    const report = await reportOn(LOG, ["--kick", "child (?<session>\\d+) exited on signal 9"]);
    expect(told(report)).toEqual(["1>none 10"]);
    expect(report.unknowns.join()).toContain("Whether there were exits");
  });
});

describe("an event that lies in no sample of a long log", () => {
  const gunicorn = (at, level, message) => `[${spaced(at)} +0000] [100] [${level}] ${message}`;
  const mac = (at, message) => `Aug 28 ${local(at).slice(11)} mac ${message}`;
  const chatterOf = (write) => Array.from({ length: 8000 }, (_, at) => write(at));

  test.each([
    [
      "supervisord",
      (at) => `${spaced(at)},050 DEBG 'web' stdout output:`,
      `${spaced(2000)},050 INFO exited: web (exit status 1; not expected)`,
    ],
    [
      "gunicorn",
      (at) => gunicorn(at, "DEBUG", "GET /health"),
      gunicorn(2000, "ERROR", "Worker (pid:101) exited with code 1"),
    ],
    [
      "launchd",
      (at) => mac(at, "syslogd[71]: ASL Sender Statistics"),
      mac(2000, "com.apple.xpc.launchd[1] (job[71]): Service exited with abnormal code: 1"),
    ],
  ])("is found in a log of %s", async (format, write, crash) => {
    const report = await reportOn(chatterOf(write).with(2000, crash));
    expect(report).toMatchObject({ inputs: [{ format }], exits: [{ line: 2001, kind: "crashed" }] });
  });

  test.each([
    ["gunicorn's", (at) => gunicorn(at, "INFO", "GET /health")],
    ["launchd's", (at) => mac(at, "com.apple.backupd[9]: hello")],
    ["supervisord's", (at) => `${spaced(at)},050 DEBG hello`],
  ])("a log that only looks like %s keeps its silences, and its kicks are unknown", async (_, write) => {
    const report = await reportOn([0, 60, 7200].map(write));
    expect(report).toMatchObject({
      gaps: [{ state: "silent", durationMs: 7140_000 }],
      pairing: { notKnown: ["kicks", "exits"] },
    });
  });
});
