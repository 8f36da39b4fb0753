import * as z from "zod/mini";

export const ACTIONS_FILE = "actions.ndjson";

/** One line of `actions.ndjson`: something quietgap did, or declined to do. Readers ignore unknown keys. */
export const actionSchema = z.looseObject({
  v: z.optional(z.literal(1)),
  at: z.iso.datetime({ offset: true }),
  /**
   * `launch` is written before the spawn, and `launched` or `launch-failed` after it.
   * `refuse` marks a change in revive's reason for not launching; `clear` says that the reason has gone.
   * `notify` is a message that went out, and `notify-failed` the first attempt of a series that did not.
   */
  action: z.enum([
    "launch",
    "launched",
    "launch-failed",
    "refuse",
    "clear",
    "pause",
    "resume",
    "kick",
    "kick-failed",
    "notify",
    "notify-failed",
  ]),
  host: z.optional(z.string()),
  fleet: z.optional(z.string()),
  /** The manifest's slug. */
  revival: z.optional(z.string()),
  /** The manifest's file, which is all that names one that cannot be read. */
  manifest: z.optional(z.string()),
  session: z.optional(z.string()),
  /** The session's name, or the role that was launched. */
  name: z.optional(z.string()),
  /** A short phrase that a report can quote, such as "bridge down". */
  reason: z.optional(z.string()),
  /** On a `launch`: the open count, and each branch's commit (null if it does not exist, "?" if unknown). */
  open: z.optional(z.int()),
  tips: z.optional(z.record(z.string(), z.nullable(z.string()))),
  /** On a `pause` that ends by itself. */
  until: z.optional(z.iso.datetime({ offset: true })),
  /** On a message: what it said, the state and the start of its finding, and the last tick that it knew of. */
  event: z.optional(z.enum(["stopped", "recovered", "test"])),
  state: z.optional(z.string()),
  from: z.optional(z.iso.datetime({ offset: true })),
  asOf: z.optional(z.iso.datetime({ offset: true })),
});

export type Action = z.output<typeof actionSchema>;
