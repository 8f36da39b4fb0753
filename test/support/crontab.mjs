import { spawn } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { built } from "./built.js";
import { outputOf } from "./sandbox.js";

/** A `crontab` program that keeps its table in the sandbox. */
export function fakeCrontab(box, content) {
  const table = box.path("table");
  if (content !== undefined) box.write(table, content);
  box.standIn(
    "crontab",
    `case $1 in
      -l) [ -e '${table}' ] || { echo 'no crontab for ada' >&2; exit 1; }; cat '${table}';;
      -) cat > '${table}'; echo >> '${table}.writes';;
      *) exit 2;;
    esac`,
  );
  const bytes = () => readFileSync(table);
  return {
    bytes,
    line: (job) => String(bytes()).match(new RegExp(`^.* # quietgap:${job}:.*`, "m"))?.[0],
    writes: () => (existsSync(`${table}.writes`) ? box.read(`${table}.writes`).length : 0),
  };
}

/** What each kind of cron makes of a line's command before the shell sees it. */
export const CRONS = {
  cronie: (command) => unescapeAsVixie(command, "%"),
  debian: (command) => unescapeAsVixie(command, "%\\"),
  busybox: (command) => command.split("#")[0],
};

function unescapeAsVixie(command, escapable) {
  return command.replace(/\\(.)|%.*/gs, (whole, next) => {
    if (next === undefined) return "";
    return escapable.includes(next) ? next : whole;
  });
}

export const commandOf = (line) => line.replace(/^(\S+ ){5}/, "");

/** Runs a crontab line once, with no more environment than cron gives. */
export function fire(box, line, cron = CRONS.debian) {
  const env = { HOME: box.path("elsewhere"), PATH: "/usr/bin:/bin" };
  return outputOf(spawn("/bin/sh", ["-c", cron(commandOf(line))], { env, cwd: "/" }));
}

/** Copies the built package into a folder, and returns a way to run that copy. */
export function installCopy(box, folder) {
  for (const part of ["bin", "dist/bundles"]) cpSync(built(part), box.path(folder, part), { recursive: true });
  const launcher = box.path(folder, "bin/quietgap.cjs");
  return (args) => outputOf(spawn(process.execPath, [launcher, ...args], { env: box.env, cwd: box.home }));
}
