import { HOUR, iso, MINUTE, START } from "./log-file.mjs";

const ROLES = ["review", "implement", "triage", "write-docs", "fix-flaky-test"];

/**
 * A synthetic journal of a fleet whose agents come and go, and work in bursts.
 * `churn` is the chance that a tick has an agent replaced. `every` is in seconds. `restyle` writes a tick as a line.
 * With `endsIn`, the fleet is "quiet" or "stalled" from its second tick to its last.
 */
export function journal(log, random, options) {
  const { days, agents = 6, churn = 0.05, every = 60, gapShare = 0.0002, start = START, endsIn } = options;
  const { restyle = JSON.stringify } = options;
  const { between } = random;
  const truth = { quiet: [], unobserved: [], sessions: 0 };
  const end = start + days * 24 * HOUR;
  let [now, boot, bootedAt, open] = [start, random.hex(), start - HOUR, 40];
  const fleet = Array.from({ length: agents }, newAgent);

  function newAgent() {
    // Multiplying by an odd number repeats no id.
    const id = (Math.imul(++truth.sessions, 0x9e3779b1) >>> 0).toString(16).padStart(8, "0");
    const name = `${random.pick(ROLES)}-${between(1000, 9_999_999)}`;
    return { id, about: { name, status: "busy", started: `${(now - start) / 10 + between(1, 999)}`, progress: now } };
  }
  function tick(fields) {
    const at = iso(now + between(20, 900));
    const uptime = Math.round((now - bootedAt) / 1000);
    log.write(
      restyle({ v: 1, at, ...fields, host: "synthetic", fleet: "default", every, boot, uptime, awake: uptime }),
    );
    now += every * 1000;
    return at;
  }
  function fleetTick(fields) {
    const idsOf = (some) => some.map(({ id }) => id);
    const busy = idsOf(fleet.filter(({ about }) => about.status === "busy"));
    const about = Object.fromEntries(fleet.map(({ id, about }) => [id, about]));
    return tick({ bridge: "up", sessions: idsOf(fleet), open, busy, about, ...fields });
  }
  function liveTick() {
    if (random.next() < churn && now > start) {
      fleet.splice(between(0, agents - 1), 1);
      fleet.push(newAgent());
    }
    if (random.next() < 0.2) open = between(Math.max(1, open - 2), Math.min(99, open + 2));
    for (const { about } of fleet) {
      if (random.next() < 0.2) about.status = about.status === "busy" ? "idle" : "busy";
      if (about.status === "busy") about.progress = now - between(0, 50_000);
    }
    return fleetTick(random.next() < 0.01 && { open: "?", why: { open: "timed out" } });
  }
  const quietTick = () => tick({ bridge: "down", sessions: [], open, busy: [] });

  if (endsIn) {
    const lastSeen = liveTick();
    for (const { about } of fleet) about.status = "idle";
    while (now < end) endsIn === "quiet" ? quietTick() : fleetTick();
    return { lastSeen };
  }
  for (let lastSeen = liveTick(), backAt; now < end; lastSeen = backAt) {
    const roll = random.next();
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
