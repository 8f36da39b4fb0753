import { Command, InvalidArgumentError, Option } from "commander";
import { FORMAT_CHOICES } from "../logs/detect.js";
import type { AnalyzeOptions } from "../model/analyze-options.js";
import { configOption, helpFooter } from "./options.js";

export interface AnalyzeFlags extends Omit<AnalyzeOptions, "files" | "onProgress"> {
  json?: boolean;
  ndjson?: boolean;
  markdown?: boolean;
  html?: string;
  check?: boolean;
}

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Expected a whole number.");
  return Number(text);
}

export function analyzeCommand(): Command {
  return new Command("analyze")
    .description("say who was down, for how long and why, from transcripts, logs or a journal")
    .argument(
      "[file...]",
      "journals, logs, transcripts, gzips or folders; - is stdin (default: the configured fleet's, or else 7 days of agents' transcripts)",
    )
    .optionsGroup("Output:")
    .addOption(new Option("--json", "print the whole report as JSON").conflicts(["ndjson", "markdown"]))
    .addOption(
      new Option("--ndjson", "print one JSON record for each gap, stop, kick, exit and lost job").conflicts("markdown"),
    )
    .option("--markdown", "print the report for a ticket")
    .option("--html <out>", "also write the report as one offline page")
    .option(
      "--context <count>",
      "quote each cited line, and this many before it (default: on a terminal, 3 at a plain log's leading gap; 0: none)",
      wholeNumber,
    )
    .option("--check", "exit 1 if there is a finding in the window")
    .optionsGroup("Scope:")
    .option("--since <time>", "start of the window: an ISO time, a date, or a span such as 36h, which runs up to now")
    .option("--until <time>", "end of the window; `now` counts the time since the last record")
    .option("--session <id>", "one session's history, by id, name or unit")
    .option("--min-silence <duration>", "the shortest silence or stall that is a gap (default: 30m)")
    .option("--within <duration>", "how long after a kick its exit may come (default: the format's)")
    .optionsGroup("Reading:")
    .option("--tz <zone>", "the zone of stamps that name none, and of the report (default: the system's)")
    .option("--year <year>", "the year of the first line, for stamps that name none", wholeNumber)
    .option("--format <name>", `instead of detection: ${FORMAT_CHOICES.join(", ")}`)
    .option("--rules <file>", "a format of your own, as JSON")
    .option("--kick <regex>", "what a kick looks like, with a (?<session>…) group")
    .option("--exit <regex>", "what an exit looks like")
    .option("--start <regex>", "what a start looks like")
    .option("--threads <count>", "how many threads scan (default: by size and cores, at most 4)", wholeNumber)
    .addOption(configOption())
    .addHelpText(
      "after",
      helpFooter(
        [
          "analyze daemon.log",
          "analyze --since 36h --html postmortem.html",
          "journalctl -o json | analyze - --session web.service",
          "analyze app.log --kick 'restarting (?<session>\\S+)' --exit '(?<session>\\S+) died'",
        ],
        {
          0: "a report was made",
          1: "with --check: there is a finding",
          3: "an input could not be read (with --check, not to its end) or holds nothing recognisable, or the page could not be written",
          64: "usage, or an invalid config or rules file",
        },
      ),
    )
    .action(async (files: string[], flags: AnalyzeFlags) =>
      (await import("./analyze-run.js")).runAnalyze(files, flags),
    );
}
