import * as z from "zod/mini";

export const DEFAULT_MODEL = "sonnet";

export const KINDS = ["coordinator", "monitor", "worker"] as const;

const expected = (what: string) => ({
  error: ({ input }: { input?: unknown }) => `${input === undefined ? "missing: " : ""}expected ${what}`,
});

const text = (what: string) => z.string(expected(what)).check(z.regex(/\S/, { ...expected(what), abort: true }));

const line = (what: string) =>
  text(what).check(z.regex(/^(?!\s)\P{Cc}*(?<!\s)$/u, "expected one line, with no space at either end"));

// These become arguments of commands, where a leading dash would be read as an option.
const name = (what: string) => line(what).check(z.regex(/^(?!-)/, "must not start with a dash"));

const role = z.looseObject(
  {
    role: name("the session's name"),
    kind: z.enum(KINDS, expected('"coordinator", "monitor" or "worker"')),
    branch: name("a branch name"),
    worktree: line("an absolute path").check(z.startsWith("/", "expected an absolute path, starting with /")),
    brief: text("the brief, as text"),
    items: z.array(z.string(expected('a string, such as "12"')), expected("an array of strings")),
    model: z.optional(name("a model's name")),
    model_reason: z.optional(z.string(expected("the reason, as text"))),
  },
  expected("an object that describes a role"),
);

const TIME = expected('a time with its offset, such as "2026-08-28T09:00:00+02:00" or "2026-08-28T07:00Z"');
const CAMPAIGN = "the campaign's name or number";
const MINUTES = expected("a whole number of minutes, 1 or more");

// ISO 8601 and RFC 3339 between them allow a space or a small t, no seconds, a comma, and +0200 or +02.
const inStrictForm = (written: string) =>
  written
    .trim()
    .toUpperCase()
    .replace(/^(.{10})[T ](\d\d:\d\d)(:\d\d)?/, (_, day, time, seconds = ":00") => `${day}T${time}${seconds}`)
    .replace(",", ".")
    .replace(/ ?(?:Z|UTC)$/, "Z")
    .replace(/ ?([+-]\d\d):?(\d\d)?$/, (_, hours, minutes = "00") => `${hours}:${minutes}`);

const instant = z.pipe(z.pipe(z.string(TIME), z.transform(inStrictForm)), z.iso.datetime({ offset: true, ...TIME }));

/** A campaign's plan. Unknown keys are allowed; reading one adds the rules that span several fields. */
export const manifestSchema = z.looseObject(
  {
    revival: name("the campaign's slug"),
    campaign: z.union([name(CAMPAIGN), z.int().check(z.gte(0))], expected(CAMPAIGN)),
    not_before: instant,
    tick_minutes: z.int(MINUTES).check(z.gte(1, MINUTES)),
    roles: z.array(role, expected("an array of roles")),
    host: z.optional(line("a host's name")),
  },
  expected("an object with revival, campaign, not_before, tick_minutes and roles"),
);

export type Role = z.output<typeof role>;

export type Manifest = z.output<typeof manifestSchema> & {
  /** The one role of that kind. */
  coordinator: Role;
};
