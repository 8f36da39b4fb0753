import * as z from "zod/mini";
import { FORMAT_CHOICES } from "../logs/detect.js";
import type { Patterns } from "../logs/format.js";
import type { AnalyzeOptions } from "../model/analyze-options.js";
import { type UserRules, userRulesSchema } from "../model/rules.js";
import { DEFAULT_MIN_SILENCE } from "../model/state.js";
import { readSmallFile } from "../system/read-file.js";
import { parseUserJson, USER_JSON_LIMIT } from "../system/read-json.js";
import { parseDuration } from "../util/duration.js";
import { Failure } from "../util/failure.js";
import { findZone, parseWhen, systemZoneName } from "../util/time.js";
import { check, describeFault } from "../util/validation.js";

const text = z.optional(z.string());
const when = z.optional(z.union([z.string(), z.date()]));
const optionsSchema = z.strictObject({
  files: z.optional(z.array(z.string())),
  config: text,
  since: when,
  until: when,
  session: text,
  tz: text,
  year: z.optional(z.int().check(z.gte(1970), z.lte(9999))),
  minSilence: text,
  within: text,
  format: z.optional(z.enum(FORMAT_CHOICES)),
  rules: z.optional(z.unknown()),
  kick: text,
  exit: text,
  start: text,
  context: z.optional(
    z.union([z.int().check(z.gte(0), z.lte(100)), z.literal("lead")], "expected a number from 0 to 100"),
  ),
  threads: z.optional(z.int().check(z.gte(1), z.lte(64))),
  onProgress: z.optional(z.custom((value) => typeof value === "function")),
});

const refuse = (message: string) => new Failure("usage", message);

/** Checks the options, and turns their text into instants and milliseconds. */
export function settleOptions(options: AnalyzeOptions, now: number) {
  const checked = check(optionsSchema, options);
  if (!checked.valid)
    throw refuse(checked.faults.map(({ path, message }) => `${path.replace("$.", "--")}: ${message}`).join("\n"));
  const zone = options.tz === undefined ? systemZoneName() : findZone(options.tz)?.name;
  if (zone === undefined)
    throw refuse(`--tz: "${options.tz}" is not a zone. Use a name such as Europe/Berlin, UTC, or +02:00.`);

  const instant = (flag: string, value: string | Date | undefined) => {
    if (typeof value !== "string") return value?.getTime();
    const at = parseWhen(value, { now, zone, spans: "ago" });
    if (at === undefined) throw refuse(`${flag}: "${value}" is not an ISO time, a date, "now" or a span such as 36h.`);
    return at;
  };
  const duration = (flag: string, value: string | undefined) => {
    const ms = value === undefined ? undefined : parseDuration(value);
    if (value !== undefined && !ms)
      throw refuse(`${flag}: "${value}" is not a duration with its unit, such as 30s or 2h.`);
    return ms;
  };
  const since = instant("--since", options.since);
  // Whoever asks about the last 36 hours asks about all of them.
  const isRelative = typeof options.since === "string" && parseDuration(options.since) !== undefined;
  const until = instant("--until", options.until) ?? (isRelative ? now : undefined);
  if (since !== undefined && until !== undefined && since > until) throw refuse("--since is later than --until.");
  const { year, session, format, threads, onProgress } = options;
  return {
    ...{ now, zone, since, until, year, session, format, threads, onProgress },
    zoneIsGiven: options.tz !== undefined,
    minSilenceMs: duration("--min-silence", options.minSilence) ?? DEFAULT_MIN_SILENCE,
    withinMs: duration("--within", options.within),
    patterns: patternsOf(options),
    rules: rulesOf(options),
  };
}

const hasOwnRules = (format: string | undefined) => format && format !== "dated" && !format.endsWith("-first");

function rulesOf({ rules, format, kick, exit, start }: AnalyzeOptions): UserRules | undefined {
  if (rules === undefined) return undefined;
  if (hasOwnRules(format)) throw refuse(`--format ${format} has its own rules, and takes no --rules.`);
  if ((kick ?? exit ?? start) !== undefined) throw refuse("--rules takes the place of --kick, --exit and --start.");
  const checked = check(userRulesSchema, typeof rules === "string" ? readRules(rules) : rules);
  if (checked.valid && !FORMAT_CHOICES.includes(checked.value.name)) return checked.value;
  const faults = checked.valid ? [{ path: "$.name", message: "a built-in format has this name" }] : checked.faults;
  throw refuse(
    [`invalid rules${typeof rules === "string" ? ` ${rules}` : ""}:`, ...faults.map(describeFault)].join("\n"),
  );
}

function readRules(path: string): unknown {
  const file = readSmallFile(path, USER_JSON_LIMIT);
  if (!file.known || !file.value)
    throw refuse(`cannot read the rules ${path}: ${file.known ? "no such file" : file.why}`);
  const json = parseUserJson(file.value.text);
  if (!json.known) throw refuse(`invalid rules ${path}: ${json.why}`);
  return json.value;
}

function patternsOf({ kick, exit, start, format }: AnalyzeOptions): Patterns | undefined {
  if (kick === undefined && exit === undefined && start === undefined) return undefined;
  if (!kick && !exit) throw refuse("--start needs --kick or --exit beside it.");
  if ([kick, exit, start].includes("")) throw refuse("an empty pattern would match every line.");
  if (hasOwnRules(format)) throw refuse(`--format ${format} has its own rules, and takes no --kick.`);
  const keyed = Object.entries({ kick, exit, start }).flatMap(([flag, source]) => {
    if (source === undefined) return [];
    try {
      return /\(\?<session>/.test(new RegExp(source).source);
    } catch (error) {
      throw refuse(`--${flag}: ${error instanceof Error ? error.message : "invalid regular expression"}`);
    }
  });
  if (new Set(keyed).size > 1)
    throw refuse("give every pattern a (?<session>…) group, or none, to pair by time alone.");
  return { kick, exit, start };
}
