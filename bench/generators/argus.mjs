import { HOUR, iso, MINUTE, START } from "./log-file.mjs";

const PROMPT = String.raw`Render the guide.\nEarlier: msg=\"[hera] revive\" task_id=1 outcome=kicked_stuck, then session exited. `;

/** A synthetic argus log with three silences. `eventShare` is the share of steps that kick or crash a worker. */
export function argus(log, random, { bytes, eventShare = 0.012, sessions = 42 }) {
  const { between, pick } = random;
  const truth = { kicks: 0, paired: 0, unkickedExits: 0, silences: [] };
  let now = START;
  const say = (text, step = between(1, 4000)) => {
    now += step;
    log.write(`time=${iso(now - 7 * HOUR).slice(0, -1)}-07:00 level=INFO ${text}`);
  };
  const workers = Array.from({ length: sessions }, (_, index) => ({
    orch: `project-${index % 7}`,
    role: `worker-${Math.floor(index / 7)}`,
    task: `17047${between(1e6, 9e6)}${String(index).padStart(7, "0")}`,
    restartedAt: 0,
  }));
  const revive = (w, outcome) =>
    `msg="[hera] revive" orch=${w.orch} role=${w.role} task_id=${w.task} outcome=${outcome}`;
  const exit = (w, stopped, error) =>
    `msg="session exited" task=${w.task} stopped=${stopped} err="${error}" streamLost=false pending=${stopped} lastOutputBytes=${between(100, 262_144)}`;
  const send = (from, to) => `msg="[hera] send ok" msg_id=${between(1, 99_999)} from_role=${from} to_role=${to}`;
  const poll = () => 'msg="[pr] poll skipped: paused via kill-switch"';
  const chatter = [
    (w) => send(w.role, "coord"),
    poll,
    (w) => `msg="stream connected" task=${w.task} since=${between(0, 9e6)}`,
    (w) => `msg="stream: client disconnected" task=${w.task}`,
    (w) => `msg="[notify] delivery queued" task=${w.task} delivery=hera:${between(1, 99_999)}`,
    (w) => `msg="[notify] delivery submitted" task=${w.task} delivery=hera:${between(1, 99_999)} attempts=1`,
    (w) => `msg="[hera] status ok" role=${w.role} status=working orch=${w.orch}`,
    () => `msg="mcp idle sweep" closed=${between(1, 3)}`,
  ];

  function restart(w) {
    say(`msg="session exited, closing stream clients" task=${w.task} clients=1`, 1);
    say(`msg=runner.Start cmd="[sh -c claude '${PROMPT.repeat(between(1, 20))}']" dir=/home/synthetic/${w.role}`, 2);
    say(`msg="runner.Start: OK" task=${w.task} pid=${between(1000, 99_999)}`, 200);
  }
  // In the second silence the daemon's own polling goes on.
  function silence(w) {
    say(send(w.role, "coord"));
    const [lastSeen, backAt] = [now, now + between(2 * 60, 13 * 60) * MINUTE];
    while (truth.silences.length === 1 && now + 5 * MINUTE < backAt) say(poll(), 5 * MINUTE);
    say(send(w.role, "coord"), backAt - now);
    truth.silences.push({ lastSeen: iso(lastSeen), backAt: iso(backAt) });
  }
  function kick(w) {
    const fate = random.next();
    const lines = [revive(w, "kicked_stuck"), exit(w, true, fate < 0.2 ? "signal: terminated" : "exit status 143")];
    truth.kicks += 1;
    if (fate < 0.05) return say(lines[0]);
    truth.paired += 1;
    if (fate < 0.1) {
      say(lines[1]);
      say(lines[0], 3);
    } else {
      say(lines[0]);
      say(send("coord", w.role), 4);
      say(lines[1], between(300, 1300));
    }
    restart(w);
  }
  function crash(w) {
    truth.unkickedExits += 1;
    say(exit(w, false, pick(["", "exit status 1"])));
    restart(w);
  }

  say('msg="daemon listening" sockPath=/home/synthetic/.argus/daemon.sock pid=4377');
  while (log.bytes < bytes) {
    const w = pick(workers);
    const roll = random.next();
    if (log.bytes > (bytes * (truth.silences.length + 1)) / 4) silence(w);
    else if (roll > eventShare || now - w.restartedAt < 5 * MINUTE)
      say(roll > 0.97 ? revive(w, "skipped_busy") : pick(chatter)(w));
    else {
      (roll > (eventShare * 2) / 3 ? crash : kick)(w);
      w.restartedAt = now;
    }
  }
  return truth;
}
