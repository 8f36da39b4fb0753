import { known, type Measured } from "../../util/measured.js";
import { readHomeFile } from "./home.js";

export interface StatusLine {
  verb: string;
  note: string;
  /** `file:line` */
  place: string;
  /** For an open question, the key that an answer must name to close it. */
  resolveKey?: string;
}

/** What the agent has said of itself in `state/<id>.status`. */
export interface StatusLog {
  /** Its last word on its work, if that is `done` or `failed`. */
  ending?: StatusLine;
  /** Questions and blockers that nothing has closed, and a declared wait that nothing has followed. */
  waits: StatusLine[];
  writtenAt?: number;
}

const OPENS = ["needs-decision", "blocked"];
const CLOSES = ["resolved", "captain-held"];
const DECLARES_A_WAIT = ["paused", "captain-held"];
const ENDS = ["done", "failed"];
const STATES = ["working", "paused", ...ENDS, ...OPENS];
/** firstmate raises and closes these itself, with notes of one form. A person's answer does not close one. */
const RESERVED = "pending-reply-";

export const isQuestion = ({ verb }: StatusLine): boolean => OPENS.includes(verb);

export function readStatusLog(home: string, id: string): Measured<StatusLog> {
  const path = `state/${id}.status`;
  const file = readHomeFile(home, path);
  if (!file.known) return file;
  const openByKey = new Map<string, StatusLine>();
  let ending: StatusLine | undefined;
  let declared: StatusLine | undefined;
  for (const [index, text] of (file.value?.text.split("\n") ?? []).entries()) {
    const { verb, key, note } = parseLine(text);
    const line = { verb, note, place: `${path}:${index + 1}` };
    if (STATES.includes(verb)) {
      ending = ENDS.includes(verb) ? line : undefined;
      declared = undefined;
    }
    if (OPENS.includes(verb)) {
      // With a key that firstmate rejects, nothing can close it. It is a question all the same, until the next word.
      if (key === undefined) declared = line;
      else openByKey.set(key, { ...line, resolveKey: key.startsWith(RESERVED) ? undefined : key });
    }
    if (CLOSES.includes(verb) && !(key && openByKey.delete(key))) declared = undefined;
    if (DECLARES_A_WAIT.includes(verb)) declared = line;
  }
  return known({
    ending,
    waits: [...openByKey.values(), ...(declared ? [declared] : [])],
    writtenAt: file.value?.modifiedAt,
  });
}

/** `verb [key=k] [tag=x]: note`. The key may open the note instead; it is absent if firstmate would reject it. */
function parseLine(text: string): { verb: string; key?: string; note: string } {
  const [head = "", ...rest] = text.split(":");
  const [verb = ""] = head.split("[");
  const said = rest.join(":").trim();
  const inHead = /\[key=([^\]]*)\]/.exec(head);
  const inNote = inHead ? null : /^\[key=([^\]]*)\]\s*/.exec(said);
  const key = (inHead ?? inNote)?.[1] ?? "default";
  const note = rest.length > 0 ? said.slice(inNote?.[0].length) : head.slice(verb.length).trim();
  const isForeign = key.startsWith(RESERVED) && !(note.startsWith(RESERVED) && note.includes(":"));
  return { verb: verb.trim(), key: /^[\w.-]+$/.test(key) && !isForeign ? key : undefined, note };
}
