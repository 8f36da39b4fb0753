import * as z from "zod/mini";
import { DAY, DURATION_PATTERN, parseDuration } from "../util/duration.js";
import type { Source } from "./source.js";

export const SHORTEST_CADENCE = 100;
export const LONGEST_DURATION = 7 * DAY;

export const text = z.string().check(z.minLength(1));

const A_DURATION = 'expected a duration with its unit, such as "10s" or "5m"';
const duration = (least: number, message: string) =>
  z.string(A_DURATION).check(
    z.regex(DURATION_PATTERN, { error: A_DURATION, abort: true }),
    z.refine((value) => {
      const ms = parseDuration(value) ?? 0;
      return ms >= least && ms <= LONGEST_DURATION;
    }, message),
  );

const A_COMMAND = "expected a command: an array of arguments, or a string for bash";
// bash runs a blank string with success and no output, which would read as up, or as none.
export const command = z.union(
  [z.string().check(z.regex(/\S/, A_COMMAND)), z.array(z.string()).check(z.minLength(1, A_COMMAND))],
  A_COMMAND,
);

// Text put into a shell string could run as code, so placeholders are for arrays only.
export const PLACEHOLDER = /(?<!\$)\{(campaign|revival|role|model|handoff|worktree|branch|session|note)\}/;
const template = command.check(
  z.refine(
    (value) => typeof value !== "string" || !PLACEHOLDER.test(value),
    "{placeholders} are allowed only when the command is an array of arguments",
  ),
);

export const COUNT_SHAPES = ["number", "lines", "json-array", "campaign"] as const;
const counter = (run: typeof command) => z.strictObject({ run, read: z.enum(COUNT_SHAPES) });

const url = z.string().check(
  z.regex(/^https?:\/\/\S+$/, { error: "expected an http or https URL", abort: true }),
  z.refine((address) => URL.canParse(address), "expected a valid URL"),
);

// These two are objects with a check, because a union's fault would not name the key that is wrong.
const open = z.partial(z.extend(counter(command), { file: text })).check(
  z.refine(({ run, file }) => Boolean(run) !== Boolean(file), 'expected either "run" or "file"'),
  z.refine(({ run, read }) => Boolean(run) === Boolean(read), {
    path: ["read"],
    error: `goes with "run", and is one of ${COUNT_SHAPES.join(", ")}`,
  }),
);

export const MESSAGE_FORMATS = ["json", "text"] as const;
const notify = z
  .partial(
    z.strictObject({ url, run: command, format: z.enum(MESSAGE_FORMATS), after: duration(0, "expected at most 7d") }),
  )
  .check(z.refine(({ url, run }) => Boolean(url) !== Boolean(run), 'expected either "url" or "run"'));

/** The config file as users write it. The sources bring their own part. */
export const configSchemaWith = <SourceSchema extends z.ZodMiniType>(source: SourceSchema) =>
  z.partial(
    z.strictObject({
      $schema: z.string(),
      fleet: text,
      journal: text,
      every: duration(SHORTEST_CADENCE, "expected between 100ms and 7d"),
      timeout: duration(1, "expected between 1ms and 7d"),
      minSilence: duration(1, "expected between 1ms and 7d"),
      host: text,
      cwd: text,
      ping: url,
      notify,
      source,
      open,
      revive: z.partial(
        z.strictObject({
          manifests: z.array(text),
          open: counter(template),
          launch: template,
          maxPerDay: z.int().check(z.gte(0)),
          coldStart: z.boolean(),
        }),
      ),
      restart: template,
    }),
  );

type Written = z.output<ReturnType<typeof configSchemaWith>>;
export type Command = z.output<typeof command>;
export type Counter = z.output<ReturnType<typeof counter>>;

/** Where messages go. It has either `url` or `run`. */
export interface Recipient {
  url?: string;
  run?: Command;
  format: (typeof MESSAGE_FORMATS)[number];
  /** How long a finding must last before it is told. */
  afterMs: number;
}

/** The config with its defaults filled in and its paths absolute. */
export interface Config extends Pick<Written, "host" | "cwd" | "ping" | "revive" | "restart"> {
  /** Absent when no file was found. */
  file?: string;
  fleet: string;
  journal: string;
  /** The folder of the config's own journal, even when a flag names another journal. */
  stateDir: string;
  everyMs: number;
  timeoutMs: number;
  minSilenceMs: number;
  open?: Counter | { file: string };
  notify?: Recipient;
  /** Absent when none is configured and none was detected. */
  source?: Source;
}
