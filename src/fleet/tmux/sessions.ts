import { statSync } from "node:fs";
import type { Session } from "../../model/observation.js";
import { groupBy } from "../../util/collections.js";
import { SECOND } from "../../util/duration.js";
import { unlessThrown } from "../../util/failure.js";
import { judgePane, type OccupiedPane } from "../panes.js";

/** tmux counts whole seconds, so this means output in this second or the one before. */
const BUSY_WITHIN = 2 * SECOND;
/** Linux moves a terminal's time of change only this often, so that it cannot betray keystrokes. */
const TTY_STEP = 8 * SECOND;

/** One session for each pane. Those with no agent are gone, whatever else runs in them. */
export function sessionsIn(listed: OccupiedPane[], programs?: string[]): Session[] {
  // A window that several tmux sessions share is listed once for each.
  const panes = listed.filter(({ id }, index) => listed.findIndex((pane) => pane.id === id) === index);
  return [...groupBy(panes, ({ windowId }) => windowId).values()].flatMap((window) => {
    const printedAt = lastOutputs(window);
    return window.map((pane, place): Session => {
      const who = { id: pane.id, name: nameOf(pane, window.length > 1), mayBeVacant: true };
      const occupant = judgePane(pane, programs);
      if (occupant.state !== "alive") {
        const isHidden = occupant.state === "unchecked" && pane.processes.length === 0;
        return isHidden ? { ...who, ...occupant } : { ...who, state: "gone", why: "no agent runs in its pane" };
      }
      const { pid, start: started } = occupant.agent;
      const progress = printedAt[place] ?? pane.activeAt;
      const busy = Date.now() - progress < BUSY_WITHIN;
      return { ...who, state: "alive", pid, started, progress, busy };
    });
  });
}

// A name that tmux made up can be the pane's title, which is the agent's own text. Where windows are not renamed,
// it is the first word of the command, which can be TOKEN=….
function nameOf({ window, windowIndex, index, isAutoNamed }: OccupiedPane, isShared: boolean): string {
  const colon = window.indexOf(":");
  const own = window.slice(colon + 1);
  const name = isAutoNamed || own.includes("=") ? `${window.slice(0, colon)}:${windowIndex}` : own;
  return isShared ? `${name}.${index}` : name;
}

/**
 * The latest time at which each pane of a window can have printed. tmux keeps one time for them all, by which a
 * clock or a log next door would hide a hang. Each pane's terminal has its own, which is coarser.
 */
function lastOutputs(window: OccupiedPane[]): number[] {
  const bounds = window.map(({ tty }) => (window.length > 1 ? changedAt(tty) + TTY_STEP : Number.POSITIVE_INFINITY));
  // Where no terminal accounts for the window's time, the system may not keep their times at all.
  const areKept = window.some(({ activeAt }, place) => activeAt <= (bounds[place] ?? 0));
  return window.map(({ activeAt }, place) => {
    const bound = bounds[place] ?? activeAt;
    return areKept && bound <= Date.now() ? bound : activeAt;
  });
}

const changedAt = (tty: string) => unlessThrown(() => Math.floor(statSync(tty).mtimeMs)) ?? Number.NaN;
