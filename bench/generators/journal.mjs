import { HOUR, iso, MINUTE, START } from "./log-file.mjs";

/** A synthetic journal of minute ticks. `churn` is the chance that a tick has a new session, or a new open count. */
export function journal(log, random, { days, churn = 0.02, gapShare = 0.0002, start = START }) {
  const { between } = random;
  const truth = { quiet: [], unobserved: [] };
  const sessions = Array.from({ length: 6 }, random.hex);
  const progress = [];
  let [now, boot, bootedAt, open] = [start, random.hex(), start - HOUR, 40];

  function tick(fields) {
    const at = iso(now + between(20, 900));
    const uptime = Math.round((now - bootedAt) / 1000);
    log.write(
      JSON.stringify({
        v: 1,
        at,
        ...fields,
        host: "synthetic",
        fleet: "default",
        every: 60,
        boot,
        uptime,
        awake: uptime,
      }),
    );
    now += MINUTE;
    return at;
  }
  function liveTick() {
    if (random.next() < churn) sessions[between(0, 5)] = random.hex();
    if (random.next() < churn) open = between(1, 60);
    const busy = sessions.slice(0, between(1, 3));
    const about = {};
    for (const [index, id] of sessions.entries()) {
      if (busy.includes(id) || !progress[index]) progress[index] = now - between(0, 50_000);
      const status = busy.includes(id) ? "busy" : "idle";
      about[id] = {
        name: `worker-${index}`,
        status,
        started: `${Number.parseInt(id, 16) % 1e7}`,
        progress: progress[index],
      };
    }
    const failed = random.next() < 0.01 && { open: "?", why: { open: "timed out" } };
    return tick({ bridge: "up", sessions, open, busy, about, ...failed });
  }

  for (let lastSeen = liveTick(), backAt; now < start + days * 24 * HOUR; lastSeen = backAt) {
    const roll = random.next();
    const quietTick = () => tick({ bridge: "down", sessions: [], open, busy: [] });
    const quiet = roll < gapShare ? Array.from({ length: between(40, 760) }, quietTick) : undefined;
    const hasRebooted = !quiet && roll < gapShare * 1.5;
    if (hasRebooted) {
      now += between(40, 600) * MINUTE;
      [boot, bootedAt] = [random.hex(), now - MINUTE];
    }
    backAt = liveTick();
    if (quiet) truth.quiet.push({ lastSeen, firstQuiet: quiet[0], lastQuiet: quiet.at(-1), backAt });
    if (hasRebooted) truth.unobserved.push({ lastSeen, backAt });
  }
  return truth;
}
