import type { Records } from "../model/records.js";
import { formatDuration } from "../util/duration.js";
import type { LogStory } from "./timeline/log-story.js";

const TOLD_OF_A_KIND = 3;

/** What a reader should know of how the logs were understood. */
export function readingNotes({ inputs, logs }: Records, stories: readonly LogStory[]): string[] {
  const few = (notes: string[]) =>
    notes.length <= TOLD_OF_A_KIND
      ? notes
      : [...notes.slice(0, TOLD_OF_A_KIND), `There are ${notes.length - TOLD_OF_A_KIND} more like it.`];
  const steps = stories
    .flatMap(({ clockSteps }) => clockSteps)
    .map(({ event, ms }) => {
      const step = `${ms > 0 ? "forward" : "back"} by ${formatDuration(Math.abs(ms))}`;
      return `The wall clock stepped ${step} at ${event.file}:${event.line}: a clock step, not a silence.`;
    });
  const deaths = stories
    .flatMap(({ incidents }) => incidents.filter(({ cause }) => cause === "crash"))
    .flatMap(({ evidence: [restart] }) =>
      restart ? `A hard death: ${restart.says} (${restart.file}:${restart.line}).` : [],
    );
  const keyless = logs
    .filter(({ keyless }) => keyless)
    .map(({ label }) => `The lines of ${label} carry no session key, so kicks and exits are paired by time alone.`);
  const unmatched = inputs
    .filter(({ format, rules }) => format === "dated" && rules.kick === 0 && rules.exit === 0)
    .map(({ file }) => `No rule matched in ${file}. Say what its kicks and exits look like with --kick and --exit.`);
  return [steps, deaths, keyless, unmatched].flatMap(few);
}
