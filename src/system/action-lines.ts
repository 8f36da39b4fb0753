import ndjson from "ndjson";
import * as z from "zod/mini";
import { actionSchema } from "../model/action.js";

// A kind that a later release adds is no damage.
const anyAction = z.extend(actionSchema, { action: z.string() });

export interface ActionLine {
  line: number;
  text: string;
  /** Absent when the line is damaged. */
  record?: z.output<typeof anyAction>;
}

/**
 * The lines of an actions.ndjson that are not blank, damaged ones included.
 * It never waits, since revive must read the record and add to it in one turn.
 */
export function parseActionLines(content: string): ActionLine[] {
  const parser = ndjson.parse({ strict: false });
  return content.split("\n").flatMap((raw, index) => {
    const text = raw.trim();
    if (text === "") return [];
    // The parser drops a damaged line in silence, so it gets one at a time. A bare `null` would end its stream.
    if (text.startsWith("{")) parser.write(`${text}\n`);
    return { line: index + 1, text, record: z.safeParse(anyAction, parser.read()).data };
  });
}
