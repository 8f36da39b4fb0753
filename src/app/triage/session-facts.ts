import { existsSync } from "node:fs";
import { defaultConfigPath } from "../../config/load.js";
import { type Config, PLACEHOLDER } from "../../model/config.js";
import type { Controls, Facts } from "../../model/facts.js";
import type { Session } from "../../model/observation.js";
import { NOT_CONFIGURED, type Tick, UNKNOWN } from "../../model/tick.js";
import { type FilledCommand, fillCommand } from "../../system/command.js";
import { shellLine } from "../../system/shell-line.js";
import { plural } from "../../util/text.js";
import type { Sightings } from "./past.js";

const NO_SIGN_OF_WORK = "Whether it has stalled: its source gives no progress for it, so a hang looks like work.";

/** What any source tells of a worker. The journal supplies the instants that the source does not. */
export function sessionFacts(config: Config, session: Session, tick: Tick, seen: Sightings): Facts {
  const { idleSince, lastAlive, firstGone } = seen;
  const { id, name, cwd, busy, progress, launchedAt, statusSince } = session;
  const fromJournal = idleSince === undefined ? undefined : { at: idleSince, source: "the journal" };
  return {
    id,
    name,
    life: session,
    launchedAt,
    lastAlive,
    firstGone,
    busy,
    lastProgress: statusSince === undefined ? fromJournal : { at: statusSince, source: "its own status" },
    waits: [],
    openWork: describeOpenWork(tick),
    notKnown: [
      ...(session.state === "alive" && busy === undefined && progress === undefined ? [NO_SIGN_OF_WORK] : []),
      // Sessions can share a folder freely, so a folder settles no verdict.
      ...(cwd && !existsSync(cwd) ? [`Whether it can be restarted: its folder, ${cwd}, is gone.`] : []),
    ],
    controls: sessionControls(config, id),
  };
}

export function describeOpenWork({ open, why }: Tick): string | undefined {
  if (open === 0 || why?.open === NOT_CONFIGURED) return undefined;
  if (open === UNKNOWN) return `Work may be open: the count failed (${why?.open}).`;
  return `The fleet has ${plural(open, "item")} open.`;
}

export interface Restart extends FilledCommand {
  /** The placeholders that the config's command asks for. */
  placeholders: string[];
}

const DEFAULT_NOTE = "You were restarted. Check git status and git log, then carry on from there.";

export function restartOf(config: Config, session: string, note = DEFAULT_NOTE): Restart | undefined {
  const template = config.restart ?? config.source?.restart;
  if (!template) return undefined;
  const { command, variables } = fillCommand(template, { session, note });
  return {
    command,
    variables: { ...config.source?.variables, ...variables },
    placeholders: [...String(template).matchAll(new RegExp(PLACEHOLDER, "g"))].map(([, name = ""]) => name),
  };
}

function sessionControls(config: Config, id: string): Controls {
  const restart = restartOf(config, id);
  return {
    triage: quietgapLine(config, ["triage"], id),
    kick: restart && quietgapLine(config, ["kick"], id),
    forcedKick: restart && quietgapLine(config, ["kick", "--force"], id),
    relaunch: restart && shellLine(restart.command, restart.variables),
    respawnsWithinMs: config.source?.respawnsWithinMs,
  };
}

export function quietgapLine({ file }: Config, words: string[], id: string): string {
  const named = file === undefined || file === defaultConfigPath() ? [] : ["--config", file];
  return shellLine(["quietgap", ...words, ...named, ...(id.startsWith("-") ? ["--"] : []), id]);
}
