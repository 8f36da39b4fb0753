import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { generate } from "./generators/index.mjs";

export const PROJECT = resolve(import.meta.dirname, "..");
export const peerFile = (name) => join(PROJECT, "bench/peers", name);
export const quietgap = (...args) => [process.execPath, join(PROJECT, "bin/quietgap.cjs"), ...args];
export const library = (...args) => [process.execPath, join(PROJECT, "bench/library.mjs"), ...args];
export const BARE_NODE = [process.execPath, "-e", "0"];
/** Two ways to tell what the lines of the synthetic dated log mean. */
export const RULES = join(PROJECT, "bench/rules.json");
export const PATTERNS = { kick: "revive task=(?<session>\\S+)", exit: "exited task=(?<session>\\S+)" };

/** Every form of report, as the command that makes it of some inputs. */
export const FORMS = {
  Terminal: (args) => quietgap("analyze", ...args),
  "`--json`": (args) => quietgap("analyze", ...args, "--json"),
  "`--ndjson`": (args) => quietgap("analyze", ...args, "--ndjson"),
  "`--markdown`": (args) => quietgap("analyze", ...args, "--markdown"),
  "`--html`": (args) => quietgap("analyze", ...args, "--html", "page.html"),
  Library: (args) => library(...args),
};

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** A scratch home in which commands are timed. Nothing in it can reach the user's own fleet or crontab. */
export function workbench({ seed, runs, keep }) {
  const home = mkdtempSync(join(tmpdir(), "quietgap-bench-"));
  const inputs = keep ? resolve(keep) : home;
  const path = (...parts) => join(home, ...parts);
  mkdirSync(inputs, { recursive: true });
  mkdirSync(path("bin"));
  const standIn = (name, script) => writeFileSync(path("bin", name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  standIn("claude", "exit 0");
  standIn("crontab", `if [ "$1" = -l ]; then cat "$HOME/crontab"; else cat > "$HOME/crontab"; fi`);
  writeFileSync(path("crontab"), "");
  // Of the user's environment only PATH is kept: NODE_EXTRA_CA_CERTS, for one, would slow every start of Node.
  const env = { HOME: home, PATH: `${path("bin")}:${process.env.PATH}`, TZ: "Europe/Berlin", LANG: "C.UTF-8" };

  function run([program, ...args], { variables, capture, codes = [0] } = {}) {
    const stdio = ["ignore", capture ? "pipe" : "ignore", "pipe"];
    const began = performance.now();
    const result = spawnSync(program, args, { cwd: home, env: { ...env, ...variables }, stdio, maxBuffer: 2 ** 30 });
    const ms = performance.now() - began;
    if (!codes.includes(result.status))
      throw new Error(`${program} ${args.join(" ")}: ${result.error ?? result.stderr}`);
    return { ms, stdout: result.stdout?.toString() };
  }

  return {
    seed,
    path,
    run,
    has: (...programs) => programs.every((name) => spawnSync("sh", ["-c", `command -v ${name}`], { env }).status === 0),
    close: () => rmSync(home, { recursive: true, force: true }),

    /** A synthetic log and its known answers. `discard` frees the disk, unless the inputs are to be kept. */
    input(format, options) {
      const file = join(inputs, `${[format, seed, ...Object.entries(options).flat()].join("-")}.log`);
      const answers = `${file}.json`;
      if (!existsSync(answers)) writeFileSync(answers, JSON.stringify(generate(format, file, { seed, ...options })));
      const discard = () => keep || [file, answers].map((own) => rmSync(own));
      return { file, truth: JSON.parse(readFileSync(answers, "utf8")), discard };
    },

    /** The same, once the analyzer has given its answers. `asked` are options of `analyze`, and `ours` its command. */
    checked(format, options, asked = {}) {
      const input = this.input(format, options);
      const keys = Object.fromEntries(Object.keys(input.truth).map((key) => [key, 0]));
      const wishes = [keys, asked].map((value) => JSON.stringify(value));
      const { stdout } = run([process.execPath, join(PROJECT, "bench/answers.mjs"), input.file, ...wishes], {
        capture: true,
      });
      assert.deepEqual(JSON.parse(stdout), input.truth);
      const flags = Object.entries(asked).flatMap(([name, value]) => [`--${name}`, `${value}`]);
      const megabytes = Math.round(statSync(input.file).size / 1e6);
      return { ...input, megabytes, ours: quietgap("analyze", input.file, ...flags) };
    },

    /** The median time of each command. They take turns, so that a slow moment of the machine is shared. */
    time(commands, { rounds = runs, ...options } = {}) {
      const times = commands.map(() => []);
      for (let round = 0; round < rounds; round++) {
        for (const [index, command] of commands.entries()) times[index].push(run(command, options).ms);
      }
      return times.map(median);
    },

    /** In megabytes. */
    peak([node, ...args], options) {
      run([node, "-r", join(PROJECT, "bench/peak-memory.cjs"), ...args], {
        ...options,
        variables: { PEAK_FILE: path("peak") },
      });
      return Math.round((Number(readFileSync(path("peak"), "utf8")) * 1024) / 1e6);
    },
  };
}
