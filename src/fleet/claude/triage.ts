import type { AddFacts } from "../../model/source.js";
import { shellLine } from "../../system/shell-line.js";

const WAITING = "Its status is `waiting`: it has asked for an answer or a permission.";

/** What a worker's own status says, and the commands that reach it. */
export function triage(variables: Record<string, string>): AddFacts {
  return (facts, { id, status, isInteractive }) => {
    const waits = status === "waiting" ? [WAITING] : [];
    if (isInteractive) {
      const controls = { triage: facts.controls.triage, relaunch: shellLine(["claude", "--resume"], variables) };
      return { ...facts, waits, specialKind: "terminal session", controls };
    }
    const claude = (verb: string) => shellLine(["claude", verb, id], variables);
    return {
      ...facts,
      waits,
      controls: { ...facts.controls, look: claude("logs"), answer: claude("attach") },
    };
  };
}
