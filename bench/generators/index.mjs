import { argus } from "./argus.mjs";
import { claude } from "./claude.mjs";
import { journal } from "./journal.mjs";
import { writeLog } from "./log-file.mjs";
import { seededRandom } from "./random.mjs";
import { supervisors } from "./supervisors.mjs";

export const GENERATORS = { argus, claude, journal, ...supervisors };

/** Writes a synthetic log, and returns the answers that it is known to hold. */
export function generate(format, path, { seed = 1, ...options }) {
  return writeLog(path, (log) => GENERATORS[format](log, seededRandom(seed), options));
}

/** The same answers, taken from the JSON of a report. Only the keys of `truth` are given. */
export function answersIn(report, truth) {
  const bounds = (state, keys) =>
    report.gaps
      .filter((gap) => gap.state === state)
      .map((gap) => Object.fromEntries(keys.map((key) => [key, gap[key]])));
  const answers = {
    lines: report.inputs[0].lines,
    sessions: report.sessionCount,
    kicks: report.pairing.kicks,
    paired: report.pairing.paired,
    unkickedExits: Object.values(report.pairing.exits).reduce((sum, count) => sum + count),
    silences: bounds("silent", ["lastSeen", "backAt"]),
    quiet: bounds("quiet", ["lastSeen", "firstQuiet", "lastQuiet", "backAt"]),
    unobserved: bounds("unobserved", ["lastSeen", "backAt"]),
  };
  return Object.fromEntries(Object.keys(truth).map((key) => [key, answers[key]]));
}
