import * as z from "zod/mini";
import { type Checked, check, type Fault, jsonPath } from "../util/validation.js";

export const DEFAULT_MODEL = "sonnet";
const RUNTIME_KEYS = new Set(["status", "state", "progress", "last_seen", "session_id"]);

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
    kind: z.enum(["coordinator", "monitor", "worker"], expected('"coordinator", "monitor" or "worker"')),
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

/** A campaign's plan. Unknown keys are allowed; `checkManifest` adds the rules that span several fields. */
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

/** Lists every fault at once, so that one edit can mend the file. */
export function checkManifest(value: unknown): Checked<Manifest> {
  const shape = check(manifestSchema, value);
  const faults = [
    ...(shape.valid ? [] : shape.faults),
    ...miscased(value, "host", []),
    ...rosterFaults(value),
    ...runtimeState(value, []),
  ];
  const coordinator = shape.valid && shape.value.roles.find(({ kind }) => kind === "coordinator");
  if (!coordinator || faults.length > 0) return { valid: false, faults };
  return { valid: true, value: { ...shape.value, coordinator } };
}

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

// These read the raw value, since a schema's own refinements are skipped once any field is at fault.
function rosterFaults(manifest: unknown): Fault[] {
  if (!isObject(manifest) || !Array.isArray(manifest.roles)) return [];
  const faults: Fault[] = [];
  const add = (keys: PropertyKey[], message: string) => faults.push({ path: jsonPath(["roles", ...keys]), message });
  const names = new Set<string>();
  let coordinators = 0;
  for (const [index, entry] of manifest.roles.entries()) {
    if (!isObject(entry)) continue;
    faults.push(...miscased(entry, "model", ["roles", index]));
    const { role, kind, model, model_reason: reason } = entry;
    if (kind === "coordinator") coordinators += 1;
    if (typeof role === "string" && names.has(role)) add([index, "role"], "an earlier role has the same name");
    if (typeof role === "string") names.add(role);
    const lacksReason = reason === undefined || (typeof reason === "string" && reason.trim() === "");
    if (typeof model === "string" && model !== DEFAULT_MODEL && lacksReason) {
      add([index, "model_reason"], `missing: any model other than ${DEFAULT_MODEL} needs a reason`);
    }
  }
  if (coordinators !== 1) add([], `expected exactly one coordinator, found ${coordinators}`);
  return faults;
}

// As an unknown key, "Host" would pass unnoticed, and every host would launch.
function miscased(value: unknown, optionalKey: string, keys: PropertyKey[]): Fault[] {
  return Object.keys(isObject(value) ? value : {})
    .filter((key) => key !== optionalKey && key.toLowerCase() === optionalKey)
    .map((key) => ({ path: jsonPath([...keys, key]), message: `would be ignored: write it as "${optionalKey}"` }));
}

function runtimeState(value: unknown, keys: PropertyKey[]): Fault[] {
  if (!isObject(value)) return [];
  return Object.entries(value).flatMap(([key, child]) => {
    const here = [...keys, Array.isArray(value) ? Number(key) : key];
    const below = runtimeState(child, here);
    if (!RUNTIME_KEYS.has(key.toLowerCase())) return below;
    return [{ path: jsonPath(here), message: "runtime state does not belong in a plan: it goes stale" }, ...below];
  });
}
