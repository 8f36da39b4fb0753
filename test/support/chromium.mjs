import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const STAY_OFFLINE = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-first-run",
  "--disable-quic",
];

/** Starts the Chromium that $CHROMIUM names, or else the one on PATH. */
export function launchChromium() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM || onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error("No Chromium: put `chromium` on PATH, or set CHROMIUM.");
  return chromium.launch({ executablePath, args: STAY_OFFLINE });
}

/** The line beside the chart's title is written last. */
export const chartIsDrawn = (page) => page.waitForSelector("#view:not(:empty)");
