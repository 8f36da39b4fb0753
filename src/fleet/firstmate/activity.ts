import { SECOND } from "../../util/duration.js";
import { keyValues, readHomeFile, touchedAt } from "./home.js";

/** What the agent's hooks last wrote. A crashed agent stays busy here, so this is no evidence of life. */
export interface Activity {
  /** Absent when there is no valid record, which is unknown and not idle. */
  busy?: boolean;
  /** When it became busy or idle. */
  changedAt?: number;
  turnEndedAt?: number;
}

export function readActivity(home: string, id: string): Activity {
  const turnEnded = touchedAt(home, `state/${id}.turn-ended`);
  return { ...readBusyState(home, id), turnEndedAt: (turnEnded.known && turnEnded.value) || undefined };
}

export function latest(...instants: (number | undefined)[]): number | undefined {
  const given = instants.filter((instant) => instant !== undefined);
  return given.length > 0 ? Math.floor(Math.max(...given)) : undefined;
}

function readBusyState(home: string, id: string): Activity {
  const words = (suffix: string) => {
    const file = readHomeFile(home, `state/${id}.${suffix}`);
    return (file.known && file.value?.text.trim().split(/\s+/)) || [];
  };
  const [version, ...entries] = words("busy-state");
  const [generation] = words("busy-gen");
  const fields = keyValues(entries);
  const state = fields.get("state");
  // A record of another generation was written by an agent that has since been replaced.
  const isCurrent = version === "v1" && generation !== undefined && fields.get("gen") === generation;
  if (!isCurrent || (state !== "busy" && state !== "idle")) return {};
  const seconds = fields.get("ts") ?? "";
  return { busy: state === "busy", changedAt: /^\d{1,11}$/.test(seconds) ? Number(seconds) * SECOND : undefined };
}
