import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import type { Config } from "../model/config.js";
import { describeError } from "../system/errors.js";
import { readJsonFile } from "../system/read-json.js";
import { writeFileWhole } from "../system/write-file.js";
import { Failure } from "../util/failure.js";
import { known, type Measured } from "../util/measured.js";

const instant = z.number().check(z.refine((at) => !Number.isNaN(new Date(at).getTime())));
const pauseSchema = z.object({ since: instant, until: z.nullable(instant) });

/** A deliberate stop. With no `until`, it lasts until `resume`. */
export type Pause = z.output<typeof pauseSchema>;

// Fleets can share a folder, and each stops on its own.
const pausePath = ({ stateDir, fleet }: Config) => join(stateDir, `.quietgap-pause-${encodeURIComponent(fleet)}`);

/** The pause in force, or `null`. Unknown is neither: it marks no tick as paused, and allows no launch. */
export function readPause(config: Config, now = Date.now()): Measured<Pause | null> {
  const path = pausePath(config);
  const file = readJsonFile(path, pauseSchema);
  if (!file.known) return file;
  const pause = file.value?.data;
  return known(pause && (pause.until === null || now < pause.until) ? pause : null);
}

export function isPaused(config: Config): boolean {
  const pause = readPause(config);
  return pause.known && pause.value !== null;
}

export function savePause(config: Config, pause: Pause): void {
  writeFileWhole(pausePath(config), `${JSON.stringify(pause)}\n`);
}

export function removePause(config: Config): void {
  try {
    rmSync(pausePath(config), { force: true });
  } catch (error) {
    throw new Failure("unreadable", `cannot remove ${pausePath(config)}: ${describeError(error)}`);
  }
}
