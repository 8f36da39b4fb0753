// Synthetic histories of a supervisor, in which it is known who was up when.
import { rmSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { buildReport } from "../../src/analysis/build-report.js";
import { readFiles } from "../../src/logs/read-files.js";
import { toJson } from "../../src/report/json.js";
import { tries } from "../support/fuzz.js";
import { expectStatesToFillWindow, MINUTE, second, T0, text } from "../support/logs.js";
import { sandbox } from "../support/sandbox.js";

const NAMES = ["shop", "mail", "feed"];
const LONG = 30 * MINUTE;
const OPTIONS = { zone: "UTC", zoneIsGiven: true, minSilenceMs: LONG, now: T0 + 1e11 };

const app = (name) => `${name}:${NAMES.indexOf(name)}`;
const pm2Exit = (name, code) => `App [${app(name)}] exited with code [${code}] via signal [SIGINT]`;
const pm2Stop = (name) => [`Stopping app:${app(name).replace(":", " id:")}`, pm2Exit(name, 0)];
const unitStop = (name) => [`Stopping ${name}.service - ${name}...`, `Stopped ${name}.service - ${name}.`];
const SUPERVISORS = {
  pm2: {
    line: (wall, message) => `${wall}: PM2 log: ${message}`,
    open: () => ["--- New PM2 Daemon started ---"],
    start: (name) => [`App [${app(name)}] starting in -fork mode-`],
    crash: (name) => [pm2Exit(name, 1)],
    stop: pm2Stop,
    giveUp: () => ['Script /srv/app.js had too many unstable restarts (16). Stopped. "errored"'],
    close: (up) => [...up.flatMap(pm2Stop), "PM2 successfully stopped"],
  },
  supervisord: {
    line: (wall, message) => `${wall.replace("T", " ")},000 INFO ${message}`,
    open: (at) => [`supervisord started with pid ${1000 + at}`],
    start: (name) => [`spawned: '${name}' with pid 77`],
    crash: (name) => [`exited: ${name} (exit status 1; not expected)`],
    stop: (name) => [`waiting for ${name} to stop`, `stopped: ${name} (terminated by SIGTERM)`],
    giveUp: (name) => [`gave up: ${name} entered FATAL state, too many start retries too quickly`],
    close: (up) => [
      "received SIGTERM indicating exit request",
      ...(up.length > 0 ? [`waiting for ${up.join(", ")} to die`] : []),
      ...up.map((name) => `stopped: ${name} (terminated by SIGTERM)`),
    ],
  },
  systemd: {
    line: (wall, message) => `${wall}+0000 box ${message.startsWith("Linux") ? "kernel" : "systemd[1]"}: ${message}`,
    open: () => ["Linux version 6.1.0"],
    start: (name) => [`Started ${name}.service - ${name}.`],
    crash: (name) => [`${name}.service: Main process exited, code=exited, status=1/FAILURE`],
    stop: unitStop,
    giveUp: (name) => [`${name}.service: Start request repeated too quickly.`],
    close: (up) => [...up.flatMap(unitStop), "Reached target poweroff.target - System Power Off."],
  },
};

const DEEDS = ["start", "start", "start", "crash", "bounce", "stop", "restart", "giveUp", "shutdown", "die"];
const steps = fc.array(
  fc.tuple(fc.constantFrom(0, 0, 1, 20, 400, 2400, 9000), fc.constantFrom(...DEEDS), fc.constantFrom(...NAMES)),
  { minLength: 1, maxLength: 25, size: "max" },
);

/** The log, each service's times down, and the times when the daemon may have been dead. */
function play(supervisor, history) {
  const [lines, downs, doubts] = [[], [], []];
  const up = new Set();
  let [at, lastLine, isOpen] = [0, 0, false];
  let hasDied = false;
  const now = () => T0 + at * 1000;
  const write = (messages) => {
    lines.push(...messages.map((message) => supervisor.line(second(at).slice(0, 19), message)));
    lastLine = now();
  };
  const fall = (name, how, from = now()) => up.delete(name) && downs.push({ name, how, from, to: Infinity });
  const start = (name) => {
    if (!isOpen) {
      if (hasDied) {
        doubts.push({ from: lastLine, to: now() });
        for (const own of up) fall(own, "die", lastLine);
      }
      write(supervisor.open(at));
    }
    [isOpen, hasDied] = [true, false];
    if (up.has(name)) return;
    write(supervisor.start(name));
    up.add(name);
    const down = downs.findLast((own) => own.name === name);
    if (down) down.to = now();
  };
  start("shop");
  for (const [wait, deed, name] of history) {
    // A new daemon takes a while to come up.
    at += isOpen ? wait : Math.max(wait, 90);
    if (deed === "start" || !isOpen) start(name);
    else if (deed === "die") [isOpen, hasDied] = [false, true];
    else if (deed === "shutdown") {
      write(supervisor.close([...up]));
      for (const own of up) fall(own, deed);
      isOpen = false;
    } else if (up.has(name)) {
      const isOrdered = deed === "stop" || deed === "restart";
      write(isOrdered ? supervisor.stop(name) : supervisor.crash(name));
      if (deed === "giveUp") write(supervisor.giveUp(name));
      fall(name, deed);
      if (deed === "restart" || deed === "bounce") start(name);
    }
  }
  const firstStart = (name) => lines.findIndex((line) => line.endsWith(supervisor.start(name)[0]));
  const startedAt = (name) => Date.parse(`${lines[firstStart(name)]?.slice(0, 19).replace(" ", "T")}Z`);
  const isUp = (name, instant) =>
    instant >= startedAt(name) && !downs.some((own) => own.name === name && own.from <= instant && instant < own.to);
  return { lines, downs, doubts, isUp, end: lastLine };
}

const box = sandbox();

async function recordsOf(lines) {
  rmSync(box.path("history.log"), { force: true });
  return readFiles([{ path: box.write("history.log", text(lines)), named: true }], OPTIONS);
}

const holds = (supervisor, check) =>
  fc.assert(
    fc.asyncProperty(steps, fc.nat(100), fc.nat(100), async (history, ...shares) => {
      const truth = play(supervisor, history);
      fc.pre(truth.lines.length > 2);
      const records = await recordsOf(truth.lines);
      const [since, until] = shares.map((share) => T0 + ((truth.end - T0) * share) / 100).sort((a, b) => a - b);
      const analyze = (options = {}) => buildReport(records, { ...OPTIONS, ...options });
      try {
        check(truth, analyze, { since, until });
      } catch (error) {
        error.message += `\n${truth.lines.join("\n")}\n${analyze().summary}`;
        throw error;
      }
    }),
    tries(34),
  );

const middleOf = ({ from, to }) => (from + to) / 2;
const spanOf = ({ from, durationMs }) => ({ from, to: from + durationMs });
const isWithin = (instant, { from, to }) => from <= instant && instant <= (to ?? Infinity);
const instantsIn = ({ from, to }) => (to > from ? [from + 1, (from + to) / 2 + 0.25, to - 1] : []);

describe.each(Object.entries(SUPERVISORS))("in any history of %s", (name, supervisor) => {
  test("the fleet is never quiet while a service is up, nor live while none has been for long", () =>
    holds(supervisor, ({ isUp, downs, doubts }, analyze) => {
      const { timelines } = analyze();
      const isAnyUp = (instant) => NAMES.some((own) => isUp(own, instant));
      for (const segment of timelines[0].segments) {
        const { state, from } = segment;
        for (const instant of instantsIn(segment)) {
          if (state === "quiet") expect(isAnyUp(instant)).toBe(false);
          if (state === "unknown") expect(doubts.some((doubt) => isWithin(instant, doubt))).toBe(true);
          if (state !== "live" || name === "systemd" || instant - from < LONG) continue;
          const lastHalfHour = Array.from({ length: 1802 }, (_, back) => instant - 1000 * back);
          expect(
            lastHalfHour.some(isAnyUp) ||
              downs.some((own) => isWithin(own.from, { from: instant - LONG, to: instant })),
          ).toBe(true);
        }
      }
    }));

  test("every stop is a time when its service was down, and every long time down is a stop or a gap", () =>
    holds(supervisor, ({ isUp, downs, end }, analyze) => {
      const { stops, gaps } = analyze();
      const nameOf = ({ session }) => session.slice(0, 4);
      for (const stop of stops)
        for (const instant of instantsIn(spanOf(stop))) expect(isUp(nameOf(stop), instant)).toBe(false);
      for (const down of downs) {
        const span = { from: down.from, to: Math.min(down.to, end) };
        if (span.to - span.from < LONG) continue;
        const told = [...stops.filter((stop) => nameOf(stop) === down.name), ...gaps].map(spanOf);
        expect(told.some((own) => isWithin(middleOf(span), own))).toBe(true);
      }
    }));

  test("a window keeps each finding that it cuts through, and its states fill it", () =>
    holds(supervisor, (_, analyze, { since, until }) => {
      const [whole, cut] = [analyze(), analyze({ since: Math.floor(since), until: Math.floor(until) })];
      expectStatesToFillWindow(toJson(cut));
      const findingsOf = ({ gaps, stops }) => [...gaps, ...stops].filter(({ finding }) => finding).map(spanOf);
      const isCut = ({ from, to }) => Math.min(to, cut.window.to) > Math.max(from, cut.window.from);
      if (findingsOf(whole).some(isCut)) expect(cut.findings, JSON.stringify(cut.window)).toBeGreaterThan(0);
    }));

  test("the summary tells a finding just when there is one, and tells nothing twice", () =>
    holds(supervisor, ({ downs }, analyze, window) => {
      if (downs.some(({ how }) => how !== "stop")) expect(analyze().findings).toBeGreaterThan(0);
      for (const { findings, headlines } of [analyze(), analyze(window)]) {
        expect(headlines.some(({ finding }) => finding)).toBe(findings > 0);
        const long = headlines.filter(({ from, to }) => to !== null && to - from > MINUTE).map(({ says }) => says);
        expect(long).toEqual([...new Set(long)]);
      }
    }));

  test("--session is live just when that service was up", () =>
    holds(supervisor, ({ isUp }, analyze) => {
      const report = analyze({ session: "shop" });
      expectStatesToFillWindow(toJson(report));
      for (const segment of report.timelines[0].segments)
        for (const instant of instantsIn(segment)) expect(isUp("shop", instant)).toBe(segment.state === "live");
    }));
});
