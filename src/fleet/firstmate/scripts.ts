import { existsSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import type { ProbeContext } from "../../model/observation.js";
import { probeOutput } from "../../system/probe.js";
import { socketPath } from "../../system/tmux.js";
import { known, type Measured, unknown } from "../../util/measured.js";
import { readHomeFile } from "./home.js";
import type { Settings } from "./source.js";

/** The fleet's own word on a task. */
export interface CrewState {
  state: string;
  /** Where the fleet has it from. `run-step` is a validation run. */
  source: string;
  detail: string;
  /** The whole answer. */
  line: string;
}

const ANSWER = /^state: *(\S+) +· +source: *(\S+)(?: +· +(.*))?$/m;

const STATE_SCRIPT = "fm-crew-state.sh";

export const scriptPath = ({ dir, bin = join(dir, "bin") }: Settings, name: string): string => join(bin, name);

/** Says what to do if the scripts are not where the config has them. */
export function whyNoScripts(settings: Settings): string | undefined {
  const path = scriptPath(settings, STATE_SCRIPT);
  return existsSync(path) ? undefined : `${path} is missing; set "source.bin" in the config to the scripts' folder`;
}

/** The scripts' folder, for a home that does not hold it. The watcher's lock names the very copy that runs. */
export function findScriptsElsewhere(dir: string, usualCheckout: string): string | undefined {
  const holdsScripts = (folder: string) => existsSync(join(folder, STATE_SCRIPT));
  if (holdsScripts(join(dir, "bin"))) return undefined;
  const watcher = readHomeFile(dir, "state/.watch.lock/watcher-path");
  const { FM_ROOT_OVERRIDE: root, PATH = "" } = process.env;
  return [
    ...(watcher.known && watcher.value ? [dirname(watcher.value.text.trim())] : []),
    ...(root ? [join(root, "bin")] : []),
    ...PATH.split(delimiter),
    "bin",
    join(usualCheckout, "bin"),
  ]
    .map((folder) => resolve(folder))
    .find(holdsScripts);
}

/** firstmate's scripts run a bare `tmux`, so $TMUX is the only way to point them at the configured server. */
export function scriptVariables({ dir, tmuxSocket }: Settings): Record<string, string> {
  if (tmuxSocket === undefined) return { FM_HOME: dir };
  const socket = socketPath(tmuxSocket);
  return process.env.TMUX?.startsWith(`${socket},`) ? { FM_HOME: dir } : { FM_HOME: dir, TMUX: `${socket},0,0` };
}

/** Runs `fm-crew-state.sh`, which can open ssh or start a server: only on request. */
export async function askCrewState(
  settings: Settings,
  id: string,
  context: ProbeContext,
): Promise<Measured<CrewState>> {
  const env = { ...(context.env ?? process.env), ...scriptVariables(settings) };
  const output = await probeOutput([scriptPath(settings, STATE_SCRIPT), id], { ...context, env });
  if (!output.known) return unknown(whyNoScripts(settings) ?? `fm-crew-state.sh gave no answer: ${output.why}`);
  const [line, state, source, detail = ""] = ANSWER.exec(output.value) ?? [];
  if (!line || !state || !source) return unknown("fm-crew-state.sh printed something other than a state");
  if (detail.startsWith("unknown-remote:")) return unknown("fm-crew-state.sh could not read the remote host");
  return known({ state, source, detail, line });
}
