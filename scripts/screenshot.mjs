// Remakes docs/report.png from the overnight sample. It needs a build, and Chromium.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chartIsDrawn, launchChromium } from "../test/support/browsers.mjs";

const WIDTH = 1200;

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const browser = await launchChromium();
const folder = mkdtempSync(join(tmpdir(), "quietgap-"));
try {
  const report = join(folder, "report.html");
  execFileSync(process.execPath, ["bin/analyze.cjs", "samples/overnight", "--tz", "UTC", "--html", report]);
  const page = await browser.newPage({ viewport: { width: WIDTH, height: 1200 }, deviceScaleFactor: 1.5 });
  await page.goto(pathToFileURL(report).href);
  await chartIsDrawn(page);
  const { y, height } = await page.locator("#stage").boundingBox();
  await page.screenshot({ path: "docs/report.png", clip: { x: 0, y: 0, width: WIDTH, height: y + height + 12 } });
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
