import * as z from "zod/mini";
import type { Counter } from "../model/config.js";
import { known, type Measured, unknown } from "../model/measured.js";
import type { ProbeContext } from "../model/observation.js";
import { parseJsonAs } from "../model/validation.js";
import { probeOutput } from "../system/probe.js";

const campaignSchema = z.object({ rows: z.array(z.object({ verdict: z.enum(["open", "landed", "undetermined"]) })) });

const READERS: Record<Counter["read"], (output: string) => Measured<number>> = {
  number: (output) => (/^\d{1,15}$/.test(output) ? known(Number(output)) : unknown("the output is not a whole number")),
  lines: (output) => known(countLines(output)),
  "json-array": (output) => {
    const items = parseJsonAs(z.array(z.unknown()), output);
    return items ? known(items.length) : unknown("the output is not a JSON array");
  },
  campaign: (output) => {
    const rows = parseJsonAs(campaignSchema, output)?.rows;
    if (!rows) return unknown("the output is not a campaign status");
    const count = (wanted: string) => rows.filter(({ verdict }) => verdict === wanted).length;
    const undetermined = count("undetermined");
    return undetermined > 0 ? unknown(`${undetermined} of ${rows.length} rows undetermined`) : known(count("open"));
  },
};

/** The shape of a count's output, if it is plain. Any text at all has `lines`, so that is never guessed. */
export function recogniseShape(output: string): Counter["read"] | undefined {
  if (parseJsonAs(campaignSchema, output)) return "campaign";
  return (["number", "json-array"] as const).find((shape) => READERS[shape](output.trim()).known);
}

export async function runCounter({ run, read }: Counter, context: ProbeContext): Promise<Measured<number>> {
  const output = await probeOutput(run, context);
  if (!output.known) return output;
  const text = output.value.trim();
  return text === "" && read !== "lines" ? unknown("printed nothing") : READERS[read](text);
}

// Splitting 16 MiB into lines would take ten times that in memory.
function countLines(output: string): number {
  let count = 0;
  for (const _ of output.matchAll(/\S[^\n]*/g)) count += 1;
  return count;
}
