// Writes the synthetic samples, the same bytes every time:  node samples/make-samples.mjs [FOLDER]
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { seededRandom } from "../bench/generators/random.mjs";
import { claudeLines } from "../bench/generators/transcript-lines.mjs";

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const iso = (at) => new Date(at).toISOString();

function save(name, entries) {
  const path = join(process.argv[2] ?? import.meta.dirname, name);
  mkdirSync(dirname(path), { recursive: true });
  const lines = entries.sort(([a], [b]) => a - b).map(([, line]) => `${line}\n`);
  writeFileSync(path, lines.join(""));
}

/** Two days in which argus restarts resting workers whenever they are sent a message. */
function kickStorm() {
  const random = seededRandom(7);
  const start = Date.parse("2026-10-17T08:00:00Z");
  const entries = [];
  const say = (at, text) => entries.push([at, `time=${iso(at)} level=INFO msg=${text}`]);
  const crews = {
    "docs-site": ["video-1", "video-2", "video-3"],
    billing: ["ledger", "invoices"],
    search: ["indexer", "ranker"],
    mobile: ["ios-build", "android-build"],
    infra: ["terraform", "images"],
    checkout: ["cart", "tax"],
    analytics: ["backfill"],
  };
  const kicksPerCrew = [38, 24, 18, 14, 11, 9, 6];
  const restart = (at, { task }) => say(at, `"runner.Start: OK" task=${task} pid=${random.between(20_000, 60_000)}`);
  const exit = (at, { task }, stopped, error) => {
    const flags = `stopped=${stopped} err="${error}" streamLost=false pending=${stopped}`;
    say(at, `"session exited" task=${task} ${flags} lastOutputBytes=${random.between(4000, 262_144)}`);
  };
  let messageId = 100;
  const send = (at, from, to) => say(at, `"[hera] send ok" msg_id=${messageId++} from_role=${from} to_role=${to}`);

  say(start, `"daemon listening" sockPath=/home/synthetic/.argus/daemon.sock pid=4120`);
  const workers = Object.entries(crews)
    .flatMap(([orch, roles]) => roles.map((role) => ({ orch, role })))
    .map((worker, index) => ({
      ...worker,
      task: `17922240${String(index).padStart(2, "0")}${random.between(100_000, 999_999)}000`,
    }));
  for (const [index, worker] of workers.entries()) {
    const { orch, role, task } = worker;
    const at = start + (index + 1) * 9 * SECOND;
    restart(at, worker);
    say(
      at + 40,
      `"[hera] spawn_worker ok" orch=${orch} role=${role} binding_id=${index + 1} task_id=${task} coordinator=coord`,
    );
  }

  // Kicks come in office hours, never two in the same four minutes.
  const slots = Array.from({ length: 48 * 15 }, (_, slot) => start + slot * 4 * MINUTE)
    .filter((at) => at > start + HOUR && new Date(at).getUTCHours() >= 9 && new Date(at).getUTCHours() < 21)
    .map((at) => ({ at, order: random.next() * (2 + Math.abs(new Date(at).getUTCHours() - 15)) }))
    .sort((a, b) => a.order - b.order);
  const victims = Object.keys(crews).flatMap((orch, crew) =>
    Array.from({ length: kicksPerCrew[crew] }, () => random.pick(workers.filter((worker) => worker.orch === orch))),
  );
  for (const [index, worker] of victims.entries()) {
    const at = slots[(index * 37) % victims.length].at + random.between(0, MINUTE);
    say(at, `"[hera] revive" orch=${worker.orch} role=${worker.role} task_id=${worker.task} outcome=kicked_stuck`);
    if (index % 60 !== 7) send(at + 4, "coord", worker.role);
    const exitAt = at + random.between(850, 1150);
    exit(exitAt, worker, true, "exit status 143");
    restart(exitAt + 200, worker);
  }
  for (const { at } of slots.slice(-2)) {
    const worker = random.pick(workers);
    exit(at, worker, false, "exit status 1");
    restart(at + 3 * SECOND, worker);
  }
  for (let at = start + 5 * MINUTE; at < start + 48 * HOUR; at += random.between(3 * MINUTE, 14 * MINUTE)) {
    const { orch, role, task } = random.pick(workers);
    say(at, `"[hera] status ok" role=${role} status=working orch=${orch}`);
    if (random.next() < 0.3) say(at + 900, `"[notify] delivery queued" task=${task} delivery=hera:${messageId}`);
  }
  say(start + 48 * HOUR, `"[hera] status ok" role=coord status=working orch=docs-site`);
  save("daemon.log", entries);
}

/** A night on a laptop: the daemon stops for an upgrade, no successor starts, and nobody notices until the afternoon. */
function overnight() {
  const random = seededRandom(11);
  const on27 = (time) => Date.parse(`2026-08-27T${time}Z`);
  const on28 = (time) => Date.parse(`2026-08-28T${time}Z`);
  const [boot, stop, back] = [on27("07:41:00"), on28("02:12:41.305"), on28("14:51:48.120")];
  const [fellAsleep, woke] = [on28("09:05:00"), on28("10:39:00")];
  const lastGasp = stop + MINUTE;
  const sessions = [
    { name: "coordinator", from: on27("19:58:10"), to: lastGasp },
    { name: "api-auth", from: on27("20:21:30"), to: on27("23:34:10"), done: true },
    { name: "cart-tax", from: on27("20:22:05"), to: lastGasp },
    { name: "search-index", from: on27("21:05:40"), to: on28("00:48:20"), done: true },
    { name: "flaky-tests", from: on27("21:47:15"), to: lastGasp },
    { name: "db-migration", from: on27("23:41:00"), to: lastGasp },
    { name: "release-notes", from: on28("00:55:30"), to: lastGasp },
    { name: "coordinator", from: back },
    { name: "cart-tax", from: on28("14:57:10") },
    { name: "db-migration", from: on28("14:58:25") },
    { name: "flaky-tests", from: on28("15:20:45"), to: on28("17:11:30"), done: true },
  ].map((session) => ({
    to: Number.POSITIVE_INFINITY,
    ...session,
    id: random.hex(),
    started: `${Math.round((session.from - boot) / 10)}`,
  }));
  const closings = [
    on27("22:10:00"),
    on27("23:34:00"),
    on28("00:48:00"),
    on28("01:30:00"),
    on28("16:05:00"),
    on28("17:11:00"),
  ];

  const log = [];
  const say = (at, text) => log.push([at, `[${iso(at)}] ${text}`]);
  const daemonStart = (at, version, pid) =>
    say(at, `[supervisor] ─── daemon start ─── version=${version} pid=${pid} origin=transient`);
  daemonStart(sessions[0].from - 900, "2.1.300", 41200);
  for (const { id, from, to, done } of sessions) {
    say(from, `[bg] bg spawned ${id} (shell)`);
    if (done) say(to, `[bg] bg settled ${id} (done)`);
  }
  say(stop, "[supervisor] shutting down (cause=upgrade, uptime=22472s, leases=0, live_workers=5)");
  say(stop + 310, "[supervisor] upgrade self-respawn failed to spawn: ENOENT");
  daemonStart(back - 900, "2.1.301", 58113);
  say(back - 700, "[bg] bg adopt: adopted=0 respawned=0 dead=5");
  save("overnight/daemon.log", log);

  const ticks = [];
  for (let due = on27("20:00:00"); due <= on28("18:00:00"); due += 4 * MINUTE) {
    if (due > fellAsleep && due < woke) continue;
    const at = due + random.between(100, 700);
    const live = sessions.filter(({ from, to }) => from <= at && at < to);
    const busy = live.filter((_, index) => index === live.length - 1 || random.next() < 0.5);
    for (const session of live)
      if (busy.includes(session) || !session.progress) session.progress = at - random.between(0, MINUTE);
    const isOffline = (at > on27("22:40:00") && at < on27("23:05:00")) || (at > woke && at < woke + 12 * MINUTE);
    const isDown = at > stop && at < back;
    const describe = (session) => {
      const { id, name, started, progress } = session;
      return [id, { name, status: busy.includes(session) ? "busy" : "idle", started, progress }];
    };
    const why = {
      ...(isDown && { bridge: "no daemon.lock, but the roster lists workers" }),
      ...(isOffline && { open: "timed out after 10s" }),
    };
    const uptime = Math.round((at - boot) / SECOND);
    const tick = {
      v: 1,
      at: iso(at),
      bridge: isDown ? "down" : "up",
      sessions: live.map(({ id }) => id),
      open: isOffline ? "?" : 11 - closings.filter((closed) => closed < at).length,
      busy: busy.map(({ id }) => id),
      ...(live.length > 0 && { about: Object.fromEntries(live.map(describe)) }),
      ...((isDown || isOffline) && { why }),
      host: "synthetic",
      fleet: "default",
      every: 240,
      boot: "5427b2a2",
      uptime,
      awake: uptime - (at > woke ? (woke - fellAsleep) / SECOND : 0),
    };
    ticks.push([at, JSON.stringify(tick)]);
  }
  save("overnight/heartbeat.ndjson", ticks);
}

/** Three agents' transcripts, and their daemon's log. */
function agentsNight() {
  const at = (time) => Date.parse(`2026-08-${time < "12" ? 28 : 27}T${time}Z`);
  const session = (project, id, fill) => {
    const lines = [];
    const options = { session: `${id}-5d1c-4e0a-9b7f-3c2a1d0e8f64`, cwd: `/home/ada/${project}` };
    const agent = claudeLines((line) => lines.push([0, line]), options);
    const work = (from, to) => {
      for (let now = at(from); now < at(to); now += 25 * MINUTE) {
        agent.call(now + 8 * SECOND);
        agent.result(Math.min(now + 4 * MINUTE, at(to)));
      }
    };
    const turn = (from, to) => {
      agent.prompt(at(from));
      work(from, to);
    };
    fill(agent, turn, work);
    save(`agents/projects/-home-ada-${project}/${options.session}.jsonl`, lines);
  };
  const limit = "You've hit your limit · resets 3am (UTC)";
  session("api", "a41c9e07", (agent, turn) => {
    turn("21:30:00", "01:10:00");
    agent.fail(at("01:12:00"), "rate_limit", limit);
    turn("08:14:00", "08:30:00");
    agent.finish(at("08:31:00"));
  });
  session("web", "7be2d530", (agent, turn, work) => {
    turn("21:35:00", "22:30:00");
    agent.call(at("22:41:00"));
    agent.result(at("00:20:00"));
    work("00:20:00", "01:00:00");
    agent.fail(at("01:11:40"), "rate_limit", limit);
    turn("08:16:00", "08:25:00");
    agent.finish(at("08:26:00"));
  });
  session("etl", "c93f6b18", (agent, turn) => {
    turn("21:40:00", "22:00:00");
    agent.startJob(at("22:02:00"), "b7k2m9x4q");
    agent.finish(at("22:03:00"));
    agent.endJob(at("23:04:01"), "b7k2m9x4q", "killed");
  });
  const daemon = [
    ["21:29:55", "[supervisor] ─── daemon start ─── version=2.1.200 pid=41200 origin=service"],
    ["21:29:58", "[bg] bg claimed-spare a41c9e07 (shell)"],
    ["21:34:58", "[bg] bg claimed-spare 7be2d530 (shell)"],
    ["21:39:58", "[bg] bg claimed-spare c93f6b18 (shell)"],
    ["23:04:00", "[bg] bg retire c93f6b18: idle-prompt, idle 61m"],
    ["23:04:02", "[bg] bg settled c93f6b18 (done)"],
    ["08:31:00", "[supervisor] auth: scheduling proactive refresh in 14400s"],
  ];
  save(
    "agents/daemon.log",
    daemon.map(([time, text]) => [at(time), `[${iso(at(time))}] ${text}`]),
  );
}

/** Three days in which pm2 restarts a leaking API every six hours, and gives up on a mailer that cannot start. */
function leakingService() {
  const entries = [];
  const log = (at, text) => entries.push([at, `${iso(at).slice(0, 19)}: PM2 log: ${text}`]);
  const start = (at, app) => {
    log(at, `App [${app}] starting in -fork mode-`);
    log(at, `App [${app}] online`);
  };
  const exit = (at, app, code) => log(at, `App [${app}] exited with code [${code}] via signal [SIGINT]`);
  const first = Date.parse("2026-09-14T08:00:00Z");
  log(first, "--- New PM2 Daemon started ----------------------------------------------------");
  start(first, "api:0");
  start(first, "mailer:1");
  for (let round = 1; round <= 10; round++) {
    const at = first + round * 6 * HOUR + (round % 3) * 30 * SECOND;
    log(
      at,
      "[PM2][WORKER] Process 0 restarted because it exceeds --max-memory-restart value (current_memory=541065216 max_memory_limit=536870912 [octets])",
    );
    log(at, "Stopping app:api id:0");
    exit(at + SECOND, "api:0", 0);
    start(at + SECOND, "api:0");
  }
  const broken = Date.parse("2026-09-16T17:20:00Z");
  for (let attempt = 0; attempt < 5; attempt++) {
    if (attempt > 0) start(broken + attempt * SECOND, "mailer:1");
    exit(broken + attempt * SECOND, "mailer:1", 1);
  }
  log(broken + 4 * SECOND, 'Script /srv/mailer/index.js had too many unstable restarts (4). Stopped. "errored"');
  save("pm2.log", entries);
}

agentsNight();
leakingService();
kickStorm();
overnight();
