import type { MarkKind } from "./data.js";

export const LANE_HEIGHT = 22;

/** SVG paths for the legend and the lanes, each relative to the middle of a lane at the event's time. */
export const GLYPHS: Record<MarkKind, string> = {
  start: "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
  exit: "m-1-5h2v10h-2z",
  restart: "m0-5.5l5.5 5.5l-5.5 5.5l-5.5-5.5z",
  crash: "m-4-4l8 8m0-8l-8 8",
  kick: "m0-3l-4-7h8z",
};
