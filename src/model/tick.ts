import * as z from "zod/mini";

export const UNKNOWN = "?";
/** The reason given for `open` when no count is set up. It makes an idle fleet routine. */
export const NOT_CONFIGURED = "not configured";

const orUnknown = <Schema extends z.ZodMiniType>(schema: Schema) => z.union([schema, z.literal(UNKNOWN)]);
const ids = z.array(z.string());
const amount = z.number().check(z.gte(0));

const about = z.partial(
  z.object({
    name: z.string(),
    status: z.string(),
    started: z.union([z.string(), z.number()]),
    progress: z.union([z.number(), z.string()]),
  }),
);

/** One line of a journal in format 1. Readers need only `at`, `bridge`, `sessions` and `open`. */
export const tickSchema = z.object({
  v: z.optional(z.literal(1)),
  at: z.iso.datetime({ offset: true }),
  bridge: z.enum(["up", "idle", "down", UNKNOWN]),
  sessions: orUnknown(ids),
  open: orUnknown(z.int().check(z.gte(0))),
  busy: z.optional(orUnknown(ids)),
  about: z.optional(z.record(z.string(), about)),
  unchecked: z.optional(ids),
  why: z.optional(z.record(z.string(), z.string())),
  paused: z.optional(z.boolean()),
  host: z.optional(z.string()),
  fleet: z.optional(z.string()),
  every: z.optional(orUnknown(z.number().check(z.gt(0)))),
  boot: z.optional(z.string()),
  uptime: z.optional(orUnknown(amount)),
  awake: z.optional(orUnknown(amount)),
  slept: z.optional(z.union([amount, z.string()])),
  woke: z.optional(z.union([amount, z.string()])),
});

export type Tick = z.output<typeof tickSchema>;
export type Bridge = Tick["bridge"];
export type HostClocks = Pick<Tick, "boot" | "uptime" | "awake" | "slept" | "woke">;

export const PROBES = ["bridge", "sessions", "open"] as const;
export type Probe = (typeof PROBES)[number];
