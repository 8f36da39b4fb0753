import type { AddFacts } from "../../model/source.js";
import { shellLine } from "../../system/shell-line.js";

const WAITING = "Its status is `waiting`: it has asked for an answer or a permission.";

/** What a worker's own status says, and the commands that reach it. */
export function triage(variables: Record<string, string>): AddFacts {
  return (facts, { id, status }) => {
    const claude = (verb: string) => shellLine(["claude", verb, id], variables);
    return {
      ...facts,
      waits: status === "waiting" ? [WAITING] : [],
      controls: { ...facts.controls, look: claude("logs"), answer: claude("attach") },
    };
  };
}
