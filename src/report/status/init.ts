import type { ConfigFile } from "../../model/config.js";
import { PROBES, type Tick, unknownProbes } from "../../model/tick.js";
import { adviceLines, paragraph, row, tickLines } from "./tick.js";

/** What `init` wrote and measured. `next` is the command that starts the schedule. */
export function initLines({ file, config, tick }: { file: string; config: ConfigFile; tick: Tick }, next: string) {
  const { source, journal, every } = config;
  const isBlind = unknownProbes(tick).length === PROBES.length;
  return [
    `Wrote ${file}`,
    row("source", source && "dir" in source ? `${source.type}, in ${source.dir}` : "your commands"),
    row("journal", `${journal}, a tick every ${every}`),
    "",
    "A tick would record this now:",
    ...tickLines(tick),
    ...paragraph(adviceLines(tick, source?.type)),
    "",
    isBlind ? `The record would be all "?". Mend that first, then run: ${next}` : `To start recording, run: ${next}`,
  ];
}
