import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** The commands' bundles hold copies of other packages, so their licences ship beside them. */
export function writeLicences({ inputs }) {
  const folders = new Set(
    Object.keys(inputs).flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []),
  );
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `== ${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), "utf8").trim() : ""}\n`;
  });
  writeFileSync("dist/THIRD-PARTY-LICENCES.txt", notices.join("\n"));
}
