import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Report } from "../../model/report.js";
import { packagePath } from "../../system/platform.js";
import { printableJson } from "../../util/text.js";
import { ClockFace } from "../../util/time.js";
import { describePeriod } from "../../wording/page.js";
import { chartOf } from "./chart/chart.js";
import { headerOf } from "./header.js";
import { Citations } from "./links.js";
import { html, Markup, packed } from "./markup.js";
import { sectionsOf } from "./sections.js";
import { STATE_STYLES, texturePatterns } from "./swatches.js";
import { timelineSection } from "./timeline.js";

const readAsset = (name: string) => readFileSync(packagePath("dist", "page", name), "utf8");

/** Allows the page's own script and style, by their hashes, and nothing else. */
function policyFor(script: Markup, style: Markup): Markup {
  const hashOf = ({ source }: Markup) => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
  const directives = [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    // For the empty icon, without which a browser would ask the server for one.
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types rows",
  ];
  return new Markup(directives.join("; "));
}

/** The report as one HTML file that needs no other, and asks the network for nothing. */
export function renderHtml(report: Report): string {
  const face = new ClockFace(report.zone);
  const chart = chartOf(report);
  const [script, style] = [new Markup(readAsset("page.js")), new Markup(STATE_STYLES + readAsset("page.css"))];
  // The header links to the rows that it cites, so they are made first.
  const citations = new Citations(report);
  const sections = sectionsOf(report, face, citations);
  return html`<!doctype html>
    <html lang="en">
    <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policyFor(script, style)}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>quietgap: ${describePeriod(report, face)}</title>
    <link rel="icon" href="data:,">
    <style>${style}</style>
    </head>
    <body>
    ${texturePatterns()}
    ${headerOf(report, face, citations)}
    <main>${timelineSection(report, chart)}${sections}</main>
    <footer>Made by quietgap. Times are in ${report.zone}.</footer>
    ${packed(printableJson(JSON.stringify(chart.data)), "chart-data")}
    <script>${script}</script>
    </body>
    </html>
    `.source;
}
