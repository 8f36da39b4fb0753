import * as z from "zod/mini";
import type { Counter } from "../model/config.js";
import type { ProbeContext } from "../model/observation.js";
import { probeOutput } from "../system/probe.js";
import { parseBoundedJson, splitArray } from "../util/large-json.js";
import { known, type Measured, unknown } from "../util/measured.js";

const items = z.array(z.unknown());
const rows = z.array(z.object({ verdict: z.enum(["open", "landed", "undetermined"]) }));

const READERS: Record<Counter["read"], (output: string) => Measured<number>> = {
  number: (output) => (/^\d{1,15}$/.test(output) ? known(Number(output)) : unknown("the output is not a whole number")),
  lines: (output) => known(countLines(output)),
  "json-array": (output) => {
    let count = 0;
    const isArray = readArray(output, undefined, items, (batch) => (count += batch.length));
    return isArray ? known(count) : unknown("the output is not a JSON array");
  },
  campaign: (output) => {
    const counts = countVerdicts(output);
    if (!counts) return unknown("the output is not a campaign status");
    const { open, landed, undetermined } = counts;
    if (undetermined === 0) return known(open);
    return unknown(`${undetermined} of ${open + landed + undetermined} rows undetermined`);
  },
};

/** The shape of a count's output, if it is plain. Any text at all has `lines`, so that is never guessed. */
export function recogniseShape(output: string): Counter["read"] | undefined {
  if (countVerdicts(output)) return "campaign";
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

function countVerdicts(output: string) {
  const counts = { open: 0, landed: 0, undetermined: 0 };
  const isCampaign = readArray(output, "rows", rows, (batch) => {
    for (const { verdict } of batch) counts[verdict] += 1;
  });
  return isCampaign ? counts : undefined;
}

/** Hands over an array a batch at a time, and says whether the whole output was JSON of that shape. */
function readArray<Schema extends z.ZodMiniType>(
  output: string,
  key: string | undefined,
  schema: Schema,
  take: (batch: z.output<Schema>) => void,
): boolean {
  const split = splitArray(output, key);
  if (!split || parseBoundedJson(z.unknown(), split.rest) === undefined) return false;
  return split.batches.every((text) => {
    const batch = parseBoundedJson(schema, text);
    if (batch !== undefined) take(batch);
    return batch !== undefined;
  });
}
