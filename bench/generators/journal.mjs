import { HOUR, iso, MINUTE, START } from "./log-file.mjs";

const ROLES = ["review", "implement", "triage", "write-docs", "fix-flaky-test"];

const mapAbout = (tick, change) => ({
  ...tick,
  about: tick.about && Object.fromEntries(Object.entries(tick.about).map(([id, about]) => [id, change(about)])),
});
const sortKeys = (_, value) =>
  value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;

/** Ways to write a tick. None changes the known answers. */
export const STYLES = {
  "as recorded": (tick) => JSON.stringify(tick),
  "sorted keys and spaces": (tick) =>
    JSON.stringify(tick, sortKeys).replace(/(["\d\]}])([,:])(?=["[{]|\d+[,}])/g, "$1$2 "),
  "long names beyond ASCII": (tick) =>
    JSON.stringify(mapAbout(tick, (about) => ({ ...about, name: `${about.name}: ${"révise le café, ".repeat(8)}` }))),
  "unchecked and why": (tick, line) => {
    const doubts = tick.about && line % 7 < 3 && { unchecked: [`remote-${line % 5}`] };
    return JSON.stringify({ ...tick, ...doubts, why: { bridge: `answered after ${line % 3} tries`, ...tick.why } });
  },
  "fields of their own": (tick, line) =>
    JSON.stringify({ ...mapAbout(tick, (about) => ({ ...about, cpu: (about.progress % 997) / 10 })), sequence: line }),
  "times as text": (tick) =>
    JSON.stringify(mapAbout(tick, (about) => ({ ...about, progress: iso(about.progress) }))).replace('Z"', '+00:00"'),
  "no cadence": (tick) => JSON.stringify({ ...tick, every: undefined }),
  "no busy": (tick) => JSON.stringify({ ...tick, busy: undefined }),
};

/**
 * A synthetic journal of a fleet whose agents come and go, and work in bursts.
 * `churn` is the chance that a tick has an agent replaced. `every` is in seconds. Several `hosts` see the same.
 * A fleet that `isAbandoned` is quiet from its second tick to its last.
 */
export function journal(log, random, options) {
  const {
    days,
    agents = 6,
    hosts = 1,
    churn = 0.05,
    every = 60,
    gapShare = 0.0002,
    start = START,
    isAbandoned,
  } = options;
  const restyle = STYLES[options.style ?? "as recorded"];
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
    for (let index = 0; index < hosts; index++) {
      const host = index === 0 ? "synthetic" : `synthetic-${index}`;
      log.write(
        restyle({ v: 1, at, ...fields, host, fleet: "default", every, boot, uptime, awake: uptime }, log.lines),
      );
    }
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

  if (isAbandoned) {
    const [lastSeen, firstQuiet] = [liveTick(), quietTick()];
    while (now < end) quietTick();
    return { lastSeen, firstQuiet };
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
  const forEachHost = (gaps) => gaps.flatMap((gap) => Array(hosts).fill(gap));
  return {
    quiet: forEachHost(truth.quiet),
    unobserved: forEachHost(truth.unobserved),
    sessions: hosts * truth.sessions,
  };
}
