import type { Config } from "../../model/config.js";
import { readManifests } from "./manifests.js";

const DEFAULT_MINUTES = 20;

/** How often cron should run revive: the smallest `tick_minutes` of the valid manifests. It never throws. */
export function reviveCadenceMinutes(config: Config): number {
  const minutes = readManifests(config.revive?.manifests ?? []).flatMap((read) =>
    read.state === "valid" ? [read.manifest.tick_minutes] : [],
  );
  return minutes.length > 0 ? Math.min(...minutes) : DEFAULT_MINUTES;
}
