import * as z from "zod/mini";
import { CAUSE_NAMES } from "./causes.js";

const FIELDS = ["session", "name", "group", "status", "_"];

function faultOf(template: string): string | undefined {
  const parts = template.replace(/\$$/, "").split(/\{(\w+)\}/);
  const [fixed, fields] = [parts.filter((_, at) => at % 2 === 0), parts.filter((_, at) => at % 2 === 1)];
  const stranger = fields.find((field) => !FIELDS.includes(field));
  if (stranger) return `{${stranger}} is not a field; use {${FIELDS.join("}, {")}}`;
  if (fixed.join("").trim() === "") return "a template needs some fixed text";
  return fixed.slice(1, -1).includes("") ? "two fields need fixed text between them" : undefined;
}

const templates = z.union([z.string(), z.array(z.string())], "expected a template, or a list of them").check(
  z.superRefine((match, context) => {
    for (const fault of [match].flat().flatMap((template) => faultOf(template) ?? [])) context.addIssue(fault);
  }),
);

const ruleSchema = z.strictObject({
  kind: z.enum(["start", "kick", "escalate", "cancel", "exit", "no-start", "gave-up", "daemon-start", "daemon-stop"]),
  match: templates,
  cause: z.optional(z.enum(CAUSE_NAMES)),
  exit: z.optional(z.enum(["crashed", "ended", "stopped", "unclear"])),
  status: z.optional(z.string()),
  routine: z.optional(z.boolean()),
});

/** The file of `analyze --rules`: a format of the user's, in the form that the built-in ones have. */
export const userRulesSchema = z.strictObject({
  $schema: z.optional(z.string()),
  name: z.string().check(z.regex(/^[\w.-]{1,40}$/, "use up to 40 letters, digits, dots, dashes or underscores")),
  rules: z.array(ruleSchema).check(z.minLength(1), z.maxLength(1000)),
  chatters: z.optional(z.boolean()),
  supervised: z.optional(z.boolean()),
});

export type UserRules = z.output<typeof userRulesSchema>;
