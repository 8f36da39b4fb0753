import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { build } from "esbuild";

const BUNDLED = { uplot: "LICENSE", luxon: "LICENSE.md" };

/** Every report is a copy of these libraries, so it has to carry their licences. */
function licenceNotices() {
  const { resolve } = createRequire(import.meta.url);
  const notices = Object.entries(BUNDLED).map(([name, file]) => {
    const text = readFileSync(join(dirname(resolve(`${name}/package.json`)), file), "utf8");
    // A browser turns CRLF into LF before it checks the script's hash.
    return `/*! This page includes ${name}.\n\n${text.replaceAll("\r", "").trim()}\n*/`;
  });
  return notices.join("\n");
}

/** Writes the HTML report's script and style to dist/page/. The working folder is the project's root. */
export async function buildPage() {
  await build({
    entryPoints: [
      { in: "src/report/html/client/main.ts", out: "page" },
      { in: "src/report/html/client/styles/page.css", out: "page" },
    ],
    outdir: "dist/page",
    bundle: true,
    minify: true,
    target: ["chrome121", "firefox121", "safari16.4"],
    banner: { js: licenceNotices() },
    logLevel: "warning",
  });
}
