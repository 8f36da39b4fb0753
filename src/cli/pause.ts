import type { Command } from "commander";
import { loadConfig } from "../config/load.js";
import type { Pause } from "../store/pause.js";
import { Failure } from "../util/failure.js";
import { type CommonFlags, fleetCommand } from "./options.js";
import { printJson, printLines } from "./output.js";

const EXIT_CODES = { 0: "done", 3: "the state folder could not be written" };

export function pauseCommand(): Command {
  return fleetCommand("pause", ["quietgap pause", "quietgap pause --until 36h"], EXIT_CODES)
    .description("stop the fleet on purpose: revive stands down, and ticks go on, marked as paused")
    .option("--until <time>", "when it ends by itself: a span such as 2h, a date, or an ISO time")
    .action(async (flags: CommonFlags & { until?: string }) => {
      const { pauseFleet } = await import("../app/pause.js");
      const until = flags.until === undefined ? null : await readUntil(flags.until);
      const pause = pauseFleet(loadConfig(flags.config), until);
      if (flags.json) printJson({ schema: 1, pause: pauseAsJson(pause) });
      else printLines([`Paused ${await describeEnd(pause)}. Revive launches nothing; no session was stopped.`]);
    });
}

export function resumeCommand(): Command {
  return fleetCommand("resume", ["quietgap resume"], EXIT_CODES)
    .description("end a pause, and let revive try again after launches that changed nothing")
    .action(async (flags: CommonFlags) => {
      const { resumeFleet } = await import("../app/pause.js");
      const { wasPaused } = resumeFleet(loadConfig(flags.config));
      const news = wasPaused ? "Resumed." : "The fleet was not paused.";
      if (flags.json) printJson({ schema: 1, wasPaused });
      else printLines([`${news} Revive counts launches without progress from zero again.`]);
    });
}

export const pauseAsJson = ({ since, until }: Pause) => ({
  since: new Date(since).toISOString(),
  until: until === null ? null : new Date(until).toISOString(),
});

export async function describeEnd({ until }: Pause): Promise<string> {
  const { formatInstant } = await import("../util/time.js");
  return `until ${until === null ? "`quietgap resume`" : formatInstant(until)}`;
}

async function readUntil(text: string): Promise<number> {
  const { parseWhen } = await import("../util/time.js");
  const now = Date.now();
  const until = parseWhen(text.trim(), { now, spans: "ahead" });
  if (until === undefined || !(new Date(until).getUTCFullYear() <= 9999)) {
    throw new Failure("usage", `--until ${text}: expected a span such as 2h, or a time such as 2026-08-28T09:00`);
  }
  if (until <= now) throw new Failure("usage", `--until ${text} is not in the future`);
  return until;
}
