import { claudeLines, codexLines } from "../../bench/generators/transcript-lines.mjs";
import { MINUTE, T0 } from "./logs.js";

export const LIMIT = "You've hit your limit · resets 3am (UTC)";
export const uuid = (short) => `${short}-0000-4000-8000-000000000001`;
/** The instant this many minutes after T0. */
export const at = (minutes) => T0 + Math.round(minutes * MINUTE);

/** The lines of a synthetic transcript. `work(from, to)` is a prompt, then a call and its result every five minutes. */
const transcript =
  (writer) =>
  (short, fill, options = {}) => {
    const lines = [];
    const agent = writer((line) => lines.push(line), { session: uuid(short), ...options });
    const { start = T0, meta } = options;
    const time = (minutes) => start + minutes * MINUTE;
    agent.open?.(time(0), meta);
    agent.work = (from, to) => {
      agent.prompt(time(from));
      for (let minute = from; minute < to; minute += 5) {
        agent.call(time(minute) + 1000);
        agent.result(time(minute) + 2000);
      }
    };
    fill(agent, time);
    return lines;
  };

export const claudeSession = transcript(claudeLines);
export const codexSession = transcript(codexLines);

const minutesOf = (instant) => (instant === null ? null : Math.round((Date.parse(instant) - T0) / MINUTE));

/** Each stop as [cause, from, to], in minutes. */
export const stopsIn = ({ stops }) => stops.map(({ cause, from, to }) => [cause, minutesOf(from), minutesOf(to)]);
export const gapsIn = ({ gaps }) => gaps.map(({ cause, from, backAt }) => [cause, minutesOf(from), minutesOf(backAt)]);
