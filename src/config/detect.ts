import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Source } from "../model/config.js";

export type BuiltInType = Exclude<Source["type"], "command">;

const HOMES: Record<BuiltInType, { variable?: string; folder: string }> = {
  claude: { variable: "CLAUDE_CONFIG_DIR", folder: ".claude" },
  argus: { folder: ".argus" },
  firstmate: { variable: "FM_HOME", folder: "firstmate" },
};

// Most argus and firstmate users also have a ~/.claude, so that folder alone is the weakest sign.
const SIGNS: [BuiltInType, string][] = [
  ["firstmate", "state"],
  ["claude", "daemon.lock"],
  ["argus", "daemon.sock"],
  ["claude", "daemon"],
  ["argus", "."],
  ["claude", "."],
];

export function defaultSourceDir(type: BuiltInType): string {
  const { variable, folder } = HOMES[type];
  return resolve((variable && process.env[variable]) || join(homedir(), folder));
}

/** The fleet that this account most likely runs. */
export function detectSource(): Source | undefined {
  const [type] = SIGNS.find(([type, sign]) => existsSync(join(defaultSourceDir(type), sign))) ?? [];
  return type && { type, dir: defaultSourceDir(type) };
}
