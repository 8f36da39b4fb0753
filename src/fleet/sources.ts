import type { Config, Source, SourceOf } from "../model/config.js";
import { argusSource } from "./argus/source.js";
import { claudeSource } from "./claude/source.js";
import { commandSource } from "./command/source.js";
import { firstmateSource } from "./firstmate/source.js";
import type { FleetSource } from "./source.js";

const SOURCES: { [Type in Source["type"]]: (settings: SourceOf<Type>) => FleetSource } = {
  argus: argusSource,
  claude: claudeSource,
  command: commandSource,
  firstmate: firstmateSource,
};

function openSource<Type extends Source["type"]>(settings: SourceOf<Type> & { type: Type }): FleetSource {
  return SOURCES[settings.type](settings);
}

/** The configured or detected fleet, if there is one. */
export const fleetOf = ({ source }: Config): FleetSource | undefined => source && openSource(source);

export const fleetVariables = (config: Config): Record<string, string> => fleetOf(config)?.variables?.() ?? {};
