import { DAY } from "../../util/duration.js";

/** This many lines in a row, at most, are taken for a wrong date and not for the truth. */
export const FEW_LINES = 3;

/** Whether a line's date contradicts the lines on both sides, which agree with each other. */
export function isOutOfPlace(before: number, at: number, after: number): boolean {
  return after > before - DAY && (at > after + DAY || at < before - DAY);
}

/** At either end of a file there is only one side to compare with, so the contradiction has to be gross. */
export function isLoneOutlier(earlier: number, later: number, now: number, isLast: boolean): boolean {
  const step = later - earlier;
  const leapsPastToday = isLast && later > now + DAY && earlier <= now && step > 7 * DAY;
  return leapsPastToday || step > 5 * 365 * DAY || step < -365 * DAY;
}
