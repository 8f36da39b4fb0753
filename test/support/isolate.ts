// Runs before every test file, so that nothing can reach the real home folder, crontab or `claude`.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { distrustBuild } from "./built.js";
import { scratch } from "./sandbox.js";

const root = realpathSync(mkdtempSync(join(tmpdir(), "qg-")));
mkdirSync(join(root, "bin"));
for (const name of ["claude", "crontab"]) {
  const refusal = `#!/bin/sh\necho "${name}: this test has set up no stand-in" >&2\nexit 99\n`;
  writeFileSync(join(root, "bin", name), refusal, { mode: 0o755 });
}
for (const name of [
  "CLAUDE_CONFIG_DIR",
  "CODEX_HOME",
  "QUIETGAP_CONFIG",
  "FM_HOME",
  "TMUX",
  "FORCE_COLOR",
  "NO_COLOR",
  "COLUMNS",
]) {
  delete process.env[name];
}
Object.assign(process.env, {
  HOME: root,
  XDG_CONFIG_HOME: join(root, ".config"),
  XDG_STATE_HOME: join(root, ".local/state"),
  XDG_CACHE_HOME: join(root, ".cache"),
  XDG_DATA_HOME: join(root, ".local/share"),
  TMUX_TMPDIR: root,
  PATH: `${join(root, "bin")}:${process.env.PATH}`,
  TZ: "UTC",
});

Object.assign(scratch, { root, PATH: process.env.PATH });
distrustBuild();
afterAll(() => rmSync(root, { recursive: true, force: true }));
