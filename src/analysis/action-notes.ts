import type { Action } from "../model/action.js";
import type { ActionRecord } from "../model/records.js";
import type { ActionNote, TimeWindow } from "../model/report.js";

const SAYINGS: Record<string, (who: string) => string> = {
  launch: (who) => `revive launched ${who}`,
  launched: (who) => `revive saw ${who} come up`,
  "launch-failed": (who) => `revive failed to launch ${who}`,
  refuse: () => "revive refused",
  clear: () => "revive no longer refused",
  pause: () => "the fleet was paused",
  resume: () => "the fleet was resumed",
  kick: (who) => `quietgap kicked ${who}`,
  "kick-failed": (who) => `quietgap failed to kick ${who}`,
};

/** The actions in the window, and each refusal that was still in force at its start. */
export function actionNotes(actions: readonly ActionRecord[], window: TimeWindow): ActionNote[] {
  const planOf = ({ action }: ActionRecord) => action.manifest ?? action.revival;
  const standing = new Map<string | undefined, ActionRecord>();
  for (const record of actions) {
    if (record.at < window.from) standing.set(planOf(record), record);
  }
  const isStanding = (record: ActionRecord) =>
    record.action.action === "refuse" && standing.get(planOf(record)) === record;
  return actions
    .filter((record) => isStanding(record) || (record.at >= window.from && record.at <= window.to))
    .map(({ action, at, file, line }) => ({
      at,
      action: action.action,
      says: say(action),
      reason: action.reason ?? null,
      file,
      line,
    }));
}

function say({ action, name, session, revival, reason }: Action): string {
  const deed = SAYINGS[action]?.(name ?? session ?? "the coordinator") ?? action;
  return `${deed}${revival ? ` (${revival})` : ""}${reason ? `: ${reason}` : ""}`;
}
