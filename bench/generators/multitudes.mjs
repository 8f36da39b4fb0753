// Synthetic inputs that hold very many of one thing, which is where time that grows as a square would show.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { HOUR, iso, MINUTE, SECOND, START, writeLog } from "./log-file.mjs";
import { syslogStamp } from "./supervisors.mjs";

const spaced = (at) => iso(at).slice(0, 19).replace("T", " ");
const supervisord = (at, text) => `${spaced(at)},000 INFO ${text}`;
const plain = (at, text) => `${iso(at)} INFO ${text}`;
const claude = (at, text) => `[${iso(at)}] ${text}`;
const systemd = (at, text, host = "synthetic") => `${iso(at).slice(0, 19)}+0000 ${host} systemd[1]: ${text}`;
const yearless = (at, text) => `${syslogStamp(at)} synthetic systemd[1]: ${text}`;
const started = (name) => `Started ${name}.service - The ${name} service.`;
const crashed = (name) => `${name}.service: Main process exited, code=exited, status=1/FAILURE`;
const tick = (at, host, sessions) =>
  JSON.stringify({ v: 1, at: iso(at), bridge: "up", sessions, open: 3, host, fleet: "default", every: 600 });
const each = (count, linesOf) => Array.from({ length: count }, (_, index) => linesOf(index)).flat();

/** Two hours of one worker, which crashes and is gone for most of the second. */
const STORIES = {
  terse: (at, name) => [
    supervisord(at, "supervisord started with pid 7"),
    supervisord(at + SECOND, `spawned: '${name}' with pid 8`),
    supervisord(at + HOUR, `exited: ${name} (exit status 1; not expected)`),
    supervisord(at + 110 * MINUTE, `spawned: '${name}' with pid 9`),
    supervisord(at + 111 * MINUTE, `waiting for ${name} to stop`),
    supervisord(at + 112 * MINUTE, `stopped: ${name} (terminated by SIGTERM)`),
    supervisord(at + 112 * MINUTE, `spawned: '${name}' with pid 10`),
  ],
  plain: (at, name) => [
    ...each(6, (step) => plain(at + step * 10 * MINUTE, `task=${name} is at work`)),
    plain(at + HOUR, `revive task=${name} outcome=kicked_stuck`),
    plain(at + HOUR + SECOND, `session exited task=${name} status=143`),
    plain(at + 110 * MINUTE, `launching task=${name}`),
  ],
  journal: (at, name, host) =>
    each(12, (step) => tick(at + step * 10 * MINUTE, host, step > 5 && step < 11 ? [] : [name])),
};

const sideBySide = (story) => (count) =>
  each(count, (index) => [[`host-${index}/daemon.log`, story(START + index * SECOND, "worker", `host-${index}`)]]);
const inTurn = (story) => (count) =>
  each(count, (index) => [[`daemon.log.${count - index}`, story(START + index * 2 * HOUR, "worker", "synthetic")]]);
const oneFile = (linesOf) => (count) => [["daemon.log", linesOf(count)]];
const everyTwoHours = (linesOf) => oneFile((count) => each(count, (index) => linesOf(START + index * 2 * HOUR, index)));

/** For each: how many of the thing make a large input, and the files, as pairs of a name and its lines. */
export const MULTITUDES = {
  "Terse logs side by side": [1000, sideBySide(STORIES.terse)],
  "Plain logs side by side": [1000, sideBySide(STORIES.plain)],
  "Journals side by side": [1000, sideBySide(STORIES.journal)],
  "Journals, each beside a log": [
    1000,
    (count) =>
      each(count, (index) => [
        [`host-${index}/heartbeat.ndjson`, STORIES.journal(START, `worker-${index}`, `host-${index}`)],
        [`host-${index}/daemon.log`, STORIES.terse(START, `worker-${index}`)],
      ]),
  ],
  "Rotations of a terse log": [5000, inTurn(STORIES.terse)],
  "Rotations of a plain log": [5000, inTurn(STORIES.plain)],
  "Rotations of a syslog with no year": [
    4000,
    inTurn((at, name) =>
      [started, crashed, started].map((text, step) => yearless(at + step * 40 * MINUTE, text(name))),
    ),
  ],
  "Rotations of a journal": [5000, inTurn(STORIES.journal)],
  "Hosts in one syslog": [
    2000,
    oneFile((count) =>
      [started, crashed, started].flatMap((text, step) =>
        each(count, (index) => systemd(START + step * HOUR + index * SECOND, text("web"), `host-${index}`)),
      ),
    ),
  ],
  "Silences of a plain log": [2000, everyTwoHours((at) => STORIES.plain(at, "worker"))],
  "Deaths of a daemon": [2000, everyTwoHours((at, index) => STORIES.terse(at, `worker-${index % 50}`))],
  "Deaths of a daemon beside a journal": [
    2000,
    (count) => [
      ...everyTwoHours((at) => STORIES.terse(at, "worker"))(count),
      ["heartbeat.ndjson", each(count, (index) => STORIES.journal(START + index * 2 * HOUR, "worker", "synthetic"))],
    ],
  ],
  "Shutdowns and lost logins": [
    2000,
    everyTwoHours((at, index) => [
      claude(at, "[supervisor] ─── daemon start ─── version=2.1.300 pid=41200"),
      claude(at + SECOND, `[bg] bg spawned ${index} (shell)`),
      claude(at + MINUTE, "[supervisor] auth: proactive refresh failed, signalling re-auth required"),
      claude(at + 40 * MINUTE, "[supervisor] auth: token refreshed"),
      claude(at + HOUR, `[bg] bg settled ${index} (done)`),
      claude(at + HOUR + SECOND, "[supervisor] shutting down (cause=signal, live_workers=0)"),
    ]),
  ],
  Reboots: [
    2000,
    everyTwoHours((at, index) => [
      "-- Reboot --",
      ...["web", "db", `job-${index}`].map((name) => systemd(at, started(name))),
      systemd(at + MINUTE, crashed("web")),
    ]),
  ],
  "Services that crash for good": [
    10_000,
    oneFile((count) => [
      supervisord(START, "supervisord started with pid 7"),
      ...each(count, (index) => [
        supervisord(START + index * HOUR, `spawned: 'job-${index}' with pid 8`),
        supervisord(START + index * HOUR + MINUTE, `exited: job-${index} (exit status 1; not expected)`),
      ]),
    ]),
  ],
  "Services in one shutdown": [
    10_000,
    oneFile((count) => [
      ...each(count, (index) => systemd(START, started(`job-${index}`))),
      ...each(count, (index) => systemd(START + MINUTE, `Stopping job-${index}.service - A job...`)),
      ...each(count, (index) => systemd(START + MINUTE + SECOND, `Stopped job-${index}.service - A job.`)),
      systemd(START + MINUTE + SECOND, "Reached target Power-Off."),
    ]),
  ],
};

/** Writes the files under a folder, and returns the folders that hold them. */
export function writeMultitude(folder, files) {
  const folders = new Set(files.map(([name]) => join(folder, name, "..")));
  for (const own of folders) mkdirSync(own, { recursive: true });
  for (const [name, lines] of files) {
    writeLog(join(folder, name), (log) => {
      for (const line of lines) log.write(line);
    });
  }
  return [...folders];
}
