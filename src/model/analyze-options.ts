import type { UserRules } from "./rules.js";

/** Each option is the `analyze` flag of the same name. */
export interface AnalyzeOptions {
  /** Files, folders, or `-` for standard input. With none, the configured fleet's journal and logs, up to now. */
  files?: readonly string[];
  config?: string;
  /** An ISO time, a date, `now`, a span such as `36h`, or a Date. */
  since?: string | Date;
  until?: string | Date;
  session?: string;
  tz?: string;
  year?: number;
  /** A duration such as `30m`. */
  minSilence?: string;
  within?: string;
  format?: string;
  /** A format of your own: the path of its JSON file, or its contents as an object. */
  rules?: string | UserRules;
  /** Regular expressions, each with a `(?<session>…)` group. */
  kick?: string;
  exit?: string;
  start?: string;
  /**
   * Quotes each cited line in `excerpts`, with this many before it. The default, 0, quotes none.
   * `"lead"` quotes only around the leading gap of a plain log, as the command does on a terminal.
   */
  context?: number | "lead";
  /** How many threads scan. The default follows the size of the input and the number of cores. */
  threads?: number;
  /** `total` is 0 when it is not known. */
  onProgress?(file: string, done: number, total: number): void;
}
