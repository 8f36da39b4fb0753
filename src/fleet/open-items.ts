import * as z from "zod/mini";
import type { Counter } from "../model/config.js";
import type { ProbeContext } from "../model/observation.js";
import { probeOutput } from "../system/probe.js";
import { readSmallFile } from "../system/read-file.js";
import { tooLargeToParse } from "../system/read-json.js";
import { known, type Measured, unknown } from "../util/measured.js";
import { parseJsonAs } from "../util/validation.js";

const campaign = z.object({ rows: z.array(z.object({ verdict: z.enum(["open", "landed", "undetermined"]) })) });

const READERS: Record<Counter["read"], (output: string) => Measured<number>> = {
  number: (output) => (/^\d{1,15}$/.test(output) ? known(Number(output)) : unknown("the output is not a whole number")),
  lines: (output) => known(countMatches(output, /\S[^\n]*/g)),
  "json-array": (output) => {
    const items = parseOutput(z.array(z.unknown()), "a JSON array", output);
    return items.known ? known(items.value.length) : items;
  },
  campaign: (output) => {
    const status = parseOutput(campaign, "a campaign status", output);
    if (!status.known) return status;
    const { rows } = status.value;
    const count = (wanted: string) => rows.filter(({ verdict }) => verdict === wanted).length;
    const undetermined = count("undetermined");
    return undetermined === 0 ? known(count("open")) : unknown(`${undetermined} of ${rows.length} rows undetermined`);
  },
};

/** The shape of a count's output, if it is plain. Any text at all has `lines`, so that is never guessed. */
export function recogniseShape(output: string): Counter["read"] | undefined {
  if (parseOutput(campaign, "", output).known) return "campaign";
  return (["number", "json-array"] as const).find((shape) => READERS[shape](output.trim()).known);
}

export async function runCounter({ run, read }: Counter, context: ProbeContext): Promise<Measured<number>> {
  const output = await probeOutput(run, context);
  if (!output.known) return output;
  const text = output.value.trim();
  return text === "" && read !== "lines" ? unknown("printed nothing") : READERS[read](text);
}

// Planners mark work in progress as [-], [/] or [~], and the last item is the one that an agent dies on.
const UNTICKED = /^(?:[^\S\r\n]|>)*(?:(?:[-*+]|\d{1,9}[.)])[^\S\r\n]+)+\[(?:[^\S\r\n]*|[-/~>?!.])\](?!\()/gm;
// A fence or a comment that is never closed hides nothing: too few open items would pass for finished work.
const CODE_OR_COMMENT = /^[ \t>]*(```|~~~)[`~]*(?![`~])[^`\r\n]*$.*?^[ \t>]*\1|^[ \t]*<!--(?:(?!<!--).)*?-->/gms;

/** The unticked boxes of a Markdown list. */
export function countBoxes(path: string): Measured<number> {
  const file = readSmallFile(path);
  if (!file.known) return unknown(`cannot read the list: ${file.why}`);
  if (!file.value) return unknown("the list does not exist");
  if (file.value.text.includes("\0")) return unknown("the list is not text in UTF-8");
  return known(countMatches(file.value.text.replace(CODE_OR_COMMENT, ""), UNTICKED));
}

// Splitting 16 MiB into lines would take ten times that in memory.
function countMatches(text: string, pattern: RegExp): number {
  let count = 0;
  for (const _ of text.matchAll(pattern)) count += 1;
  return count;
}

function parseOutput<Value>(schema: z.ZodMiniType<Value>, shape: string, output: string): Measured<Value> {
  const excess = tooLargeToParse(output);
  if (excess) return unknown(`the output holds ${excess}`);
  const value = parseJsonAs(schema, output);
  return value === undefined ? unknown(`the output is not ${shape}`) : known(value);
}
