import { known, type Measured } from "../../util/measured.js";
import { readHomeFile } from "./home.js";

export interface StatusLine {
  verb: string;
  note: string;
  /** `file:line` */
  place: string;
}

/** What the agent has said of itself in `state/<id>.status`. */
export interface StatusLog {
  /** Its last word, if that is `done` or `failed`. */
  ending?: StatusLine;
  /** Questions and blockers that nothing has closed, and a pause that nothing has followed. */
  waits: StatusLine[];
  writtenAt?: number;
}

const LINE = /^([a-z-]+)((?: *\[[^\]]*\])*) *:(.*)$/s;
const OPENS = ["needs-decision", "blocked"];
const CLOSES = ["resolved", "captain-held"];
const STATES = ["working", "paused", "done", "failed", ...OPENS];

export function readStatusLog(home: string, id: string): Measured<StatusLog> {
  const path = `state/${id}.status`;
  const file = readHomeFile(home, path);
  if (!file.known) return file;
  const openByKey = new Map<string, StatusLine>();
  let state: StatusLine | undefined;
  for (const [index, text] of (file.value?.text.split("\n") ?? []).entries()) {
    const [, verb = "", tags = "", note = ""] = LINE.exec(text.trim()) ?? [];
    const line = { verb, note: note.trim(), place: `${path}:${index + 1}` };
    const key = /\[key=([^\]]+)\]/.exec(tags)?.[1] ?? "default";
    if (OPENS.includes(verb)) openByKey.set(key, line);
    if (STATES.includes(verb)) state = line;
    if (CLOSES.includes(verb)) {
      const closedAQuestion = openByKey.delete(key);
      if (!closedAQuestion && state?.verb === "paused") state = undefined;
    }
  }
  return known({
    ending: state?.verb === "done" || state?.verb === "failed" ? state : undefined,
    waits: [...openByKey.values(), ...(state?.verb === "paused" ? [state] : [])],
    writtenAt: file.value?.modifiedAt,
  });
}
