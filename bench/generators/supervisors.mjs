import { iso, MINUTE, SECOND, START } from "./log-file.mjs";

export const PAUSES = 3;

const spaced = (at) => iso(at).slice(0, -1).replace("T", " ");
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const monthOf = (at) => MONTHS[new Date(at).getUTCMonth()];
export const syslogStamp = (at) => `${monthOf(at)} ${iso(at).slice(8, 10)} ${iso(at).slice(11, 19)}`;

const SYSTEMD = {
  chatters: true,
  start: (name) => [`Started ${name}.service - The ${name} service.`],
  kick: (name) => [`Stopping ${name}.service - The ${name} service...`],
  stop: (name) => [`${name}.service: Deactivated successfully.`, `Stopped ${name}.service - The ${name} service.`],
  crash: (name) => [
    `${name}.service: Main process exited, code=exited, status=1/FAILURE`,
    `${name}.service: Failed with result 'exit-code'.`,
  ],
};
const pidOf = (name) => 2000 + Number(name.split("-")[1]);
const request = (name, n) =>
  `GET /api/v1/${name}/items/${n} 200 ${n % 977} bytes in ${n % 89} ms from 192.0.2.${n % 250}`;

/** How each supervisor words the same events. `line` gets the program's name only for a line that is no event. */
const DIALECTS = {
  systemd: {
    ...SYSTEMD,
    chatter: request,
    line: (at, text, program) => `${syslogStamp(at)} synthetic ${program ? `${program}[812]` : "systemd[1]"}: ${text}`,
  },
  "systemd-json": {
    ...SYSTEMD,
    chatter: request,
    line: (at, text, program, name) =>
      JSON.stringify({
        __CURSOR: `s=90a351b904294e209b9d0794de354860;i=${at.toString(16)};b=5f1352760aa4490e946c08e5c1fe1c12`,
        __REALTIME_TIMESTAMP: `${at}000`,
        __MONOTONIC_TIMESTAMP: `${at - START + 5000}000`,
        _BOOT_ID: "5f1352760aa4490e946c08e5c1fe1c12",
        _MACHINE_ID: "b52998310a374c8b9c676f49cc62d044",
        _HOSTNAME: "synthetic",
        PRIORITY: "6",
        SYSLOG_FACILITY: "3",
        _TRANSPORT: program ? "stdout" : "journal",
        _SYSTEMD_CGROUP: program ? `/system.slice/${program}.service` : "/init.scope",
        SYSLOG_IDENTIFIER: program ?? "systemd",
        _PID: program ? "812" : "1",
        UNIT: program ? undefined : `${name}.service`,
        MESSAGE: text,
      }),
  },
  supervisord: {
    line: (at, text) => `${spaced(at).replace(".", ",")} INFO ${text}`,
    start: (name, n) => [`spawned: '${name}' with pid ${n}`],
    kick: (name) => [`waiting for ${name} to stop`],
    stop: (name) => [`stopped: ${name} (terminated by SIGTERM)`],
    crash: (name) => [`exited: ${name} (exit status 1; not expected)`],
    chatter: (name, n) =>
      n % 2
        ? `reaped unknown pid ${n} (exit status 0)`
        : `success: ${name} entered RUNNING state, process has stayed up for > than 1 seconds (startsecs)`,
  },
  pm2: {
    line: (at, text) => `${iso(at).slice(0, 19)}: PM2 log: ${text}`,
    start: (name) => [`App [${name}:0] starting in -fork mode-`],
    kick: (name) => [`Stopping app:${name} id:0`],
    stop: (name) => [`App [${name}:0] exited with code [0] via signal [SIGINT]`],
    crash: (name) => [`App [${name}:0] exited with code [1] via signal [SIGINT]`],
    chatter: (name, n) => (n % 2 ? `pid=${n} msg=process killed` : `App [${name}:0] online`),
  },
  launchd: {
    line: (at, text, _program, name) => `${spaced(at)}000 (system/com.example.${name} [7139]) <Notice>: ${text}`,
    start: (name, n) => [`Successfully spawned ${name}[${n}] because xpc event`],
    kick: () => ["signaled service: Terminated: 15"],
    stop: () => ["exited due to SIGTERM | sent by launchd[1], ran for 5120ms"],
    crash: () => ["exited due to exit(1)"],
    chatter: (_name, n) => (n % 2 ? "service state: running" : `internal event: SOURCE_ATTACH, code = ${n % 7}`),
  },
  gunicorn: {
    line: (at, text) => `[${spaced(at).slice(0, 19)} +0000] [100] [INFO] ${text}`,
    start: (name) => [`Booting worker with pid: ${pidOf(name)}`],
    kick: (name) => [`WORKER TIMEOUT (pid:${pidOf(name)})`],
    stop: (name) => [`Worker exiting (pid: ${pidOf(name)})`, `Worker (pid:${pidOf(name)}) was sent SIGABRT!`],
    crash: (name) => [
      `Worker (pid:${pidOf(name)}) exited with code 1`,
      `Worker (pid:${pidOf(name)}) exited with code 1.`,
    ],
    chatter: request,
  },
  gastown: {
    chatters: true,
    line: (at, text) => `${spaced(at).slice(0, 19).replaceAll("-", "/")} ${text}`,
    start: (name) => ["Deacon started successfully", `Successfully restarted crashed polecat shop/${name}`],
    kick: () => ["Deacon stuck for 1h3m0s - restarting session"],
    stop: () => [],
    crash: (name, n) => [`CRASH DETECTED: polecat shop/${name} has hook_bead=s-${n} but session gt-${name} is dead`],
    chatter: () => "Heartbeat starting (recovery-focused)",
  },
  dated: {
    chatters: true,
    line: (at, text) => `${iso(at)} INFO ${text}`,
    start: (name) => [`launching task=${name}`],
    kick: (name) => [`revive task=${name} outcome=kicked_stuck`],
    stop: (name) => [`session exited task=${name} status=143`],
    crash: (name) => [`session exited task=${name} status=1`],
    chatter: request,
  },
};

/** Other ways in which the same lines are written, chosen with the option `style`. */
const STYLES = {
  apache: (at, text) =>
    `192.0.2.7 - - [${iso(at).slice(8, 10)}/${monthOf(at)}/${iso(at).replace(/-.*T(.{8}).*/, ":$1")} +0000] ${text}`,
  json: (at, text) => JSON.stringify({ level: "info", time: iso(at), pid: 812, msg: text }),
  compose: (...parts) => `web-1  | ${DIALECTS.supervisord.line(...parts)}`,
};

/** For each supervisor, a generator of a synthetic log with three pauses, which are silences only where it chatters. */
export const supervisors = Object.fromEntries(
  Object.entries(DIALECTS).map(([format, dialect]) => [
    format,
    (log, random, options) =>
      supervised({ ...dialect, line: STYLES[options.style] ?? dialect.line }, log, random, options),
  ]),
);

function supervised(dialect, log, { between, next }, { bytes, eventShare = 0.012, sessions = 42 }) {
  const truth = { kicks: 0, paired: 0, unkickedExits: 0, silences: [] };
  let pauses = 0;
  let now = START;
  const chat = (name) => log.write(dialect.line(now, dialect.chatter(name, between(1000, 99_999)), name, name));
  const tell = (event, name) => {
    now += between(1, 900);
    for (const text of dialect[event](name, between(1000, 99_999))) log.write(dialect.line(now, text, undefined, name));
  };
  tell("start", "worker-0");
  while (log.bytes < bytes) {
    const name = `worker-${between(0, sessions - 1)}`;
    const roll = next();
    if (log.bytes > (bytes * (pauses + 1)) / (PAUSES + 1)) {
      // Some formats have no fractions, so a silence runs between whole seconds.
      const lastSeen = Math.ceil(now / SECOND) * SECOND;
      const backAt = lastSeen + between(2 * 60, 13 * 60) * MINUTE;
      for (now of [lastSeen, backAt]) chat(name);
      pauses++;
      if (dialect.chatters) truth.silences.push({ lastSeen: iso(lastSeen), backAt: iso(backAt) });
    } else if (roll > eventShare) {
      now += between(1, 2000);
      chat(name);
    } else {
      const isKicked = roll < (eventShare * 2) / 3;
      for (const event of isKicked ? ["kick", "stop", "start"] : ["crash", "start"]) tell(event, name);
      truth.kicks += Number(isKicked);
      truth.paired += Number(isKicked);
      truth.unkickedExits += Number(!isKicked);
    }
  }
  return truth;
}
