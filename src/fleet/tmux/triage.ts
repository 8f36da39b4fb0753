import type { AddFacts } from "../../model/source.js";
import { shellLine } from "../../system/shell-line.js";
import { tmuxCommand } from "../../system/tmux.js";
import { formatDuration } from "../../util/duration.js";
import type { Settings } from "./source.js";

const MAY_ASK = "Whether it waits at a prompt, hangs or has finished: no screen is read.";

/** When a pane last printed, and the commands that reach it. */
export function triage({ socket }: Settings): AddFacts {
  return (facts, session) => {
    const { id, progress, busy } = session;
    const tmux = (...words: string[]) => shellLine([...tmuxCommand(socket), ...words, "-t", id]);
    const silence = formatDuration(Date.now() - Number(progress));
    const by = busy ? "Its pane is printing." : `Alive, and its pane has printed nothing for ${silence}.`;
    return {
      ...facts,
      life: session.state === "alive" ? { ...session, by } : session,
      lastProgress: typeof progress === "number" ? { at: progress, source: "its pane's last output" } : undefined,
      notKnown: [...facts.notKnown, ...(busy === false ? [MAY_ASK] : [])],
      controls: { ...facts.controls, look: tmux("capture-pane", "-p"), answer: tmux("attach") },
    };
  };
}
