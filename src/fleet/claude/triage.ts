import type { AddFacts } from "../../model/source.js";
import { shellLine } from "../../system/shell-line.js";

const WAITING = "Its status is `waiting`: it has asked for an answer or a permission.";

/** What a worker's own status says, and the commands that reach it. */
export function triage(variables: Record<string, string>): AddFacts {
  return (facts, { id, status, isInteractive }) => {
    const waits = (advice: string, command?: string) =>
      status === "waiting" && facts.life.state === "alive" ? [{ evidence: WAITING, step: { advice, command } }] : [];
    if (isInteractive) {
      const controls = { triage: facts.controls.triage, relaunch: shellLine(["claude", "--resume"], variables) };
      return { ...facts, waits: waits("Answer it in its terminal."), specialKind: "terminal session", controls };
    }
    const claude = (verb: string) => shellLine(["claude", verb, id], variables);
    return {
      ...facts,
      waits: waits("Answer it.", claude("attach")),
      controls: { ...facts.controls, look: claude("logs"), answer: claude("attach") },
    };
  };
}
