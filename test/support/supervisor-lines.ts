// Synthetic lines of pm2, supervisord and systemd, each at a second after T0.
import { second } from "./logs.js";

export const wall = (at) => second(at).slice(0, 19);
export const pm2 = {
  line: (at, message) => `${wall(at)}: PM2 log: ${message}`,
  daemon: (at) => pm2.line(at, "--- New PM2 Daemon started ---"),
  start: (at, app = "shop:0") => pm2.line(at, `App [${app}] starting in -fork mode-`),
  kick: (at, app = "shop:0") => pm2.line(at, `Stopping app:${app.replace(":", " id:")}`),
  exit: (at, app = "shop:0", code = 0) => pm2.line(at, `App [${app}] exited with code [${code}] via signal [SIGINT]`),
  restart: (at, app) => [pm2.kick(at, app), pm2.exit(at, app), pm2.start(at, app)],
  gaveUp: (at) => pm2.line(at, 'Script /srv/shop.js had too many unstable restarts (16). Stopped. "errored"'),
};
export const supervisord = (at, message) => `${wall(at).replace("T", " ")},000 INFO ${message}`;
export const syslog = (at, program, message) => `${wall(at)}+0000 box ${program}: ${message}`;
export const systemd = (at, message) => syslog(at, "systemd[1]", message);
export const unit = {
  start: (at, name = "shop") => systemd(at, `Started ${name}.service - ${name}.`),
  kick: (at, name = "shop") => systemd(at, `Stopping ${name}.service - ${name}...`),
  stopped: (at, name = "shop") => systemd(at, `Stopped ${name}.service - ${name}.`),
  killed: (at, name = "shop") => systemd(at, `${name}.service: Main process exited, code=killed, status=9/KILL`),
};
export const boot = (at) => syslog(at, "kernel", "Linux version 6.1.0");
