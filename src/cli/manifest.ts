import { Command } from "commander";
import type { ManifestFile } from "../app/revive/manifests.js";
import { plural } from "../util/text.js";
import { describeFault } from "../util/validation.js";
import { helpFooter, jsonOption } from "./options.js";
import { printJson, printLines } from "./output.js";
import { conclude } from "./run.js";

export function manifestCommand(): Command {
  const footer = helpFooter(["quietgap manifest check .claude/docs/revival/*.json"], {
    0: "every manifest is valid",
    1: "a manifest has faults",
    3: "a file could not be read, or a folder holds no manifest",
    64: "usage",
  });
  const check = new Command("check")
    .description("list every fault in a manifest, each with its JSON path")
    .argument("<file...>", "manifests, or folders of them")
    .addOption(jsonOption())
    .addHelpText("after", footer)
    .action(checkManifests);
  return new Command("manifest")
    .description("check the plans that revive follows")
    .addHelpText("after", footer)
    .addCommand(check);
}

async function checkManifests(paths: string[], flags: { json?: boolean }): Promise<void> {
  const { readManifests } = await import("../app/revive/manifests.js");
  const files = paths.flatMap((file): ManifestFile[] => {
    const found = readManifests([file]);
    return found.length > 0 ? found : [{ file, state: "unreadable", why: "the folder holds no .json file" }];
  });
  if (flags.json) printJson({ schema: 1, manifests: files.map(toJson) });
  else printLines(files.flatMap(describe));
  const any = (wanted: ManifestFile["state"]) => files.some(({ state }) => state === wanted);
  conclude(any("unreadable") ? "unreadable" : any("refused") ? "findings" : "ok");
}

const toJson = (read: ManifestFile) => ({
  file: read.file,
  state: read.state,
  faults: read.state === "refused" ? read.faults : [],
  notes: read.state === "unreadable" ? [] : read.notes,
  why: read.state === "unreadable" ? read.why : null,
});

function describe(read: ManifestFile): string[] {
  if (read.state === "unreadable") return [`${read.file}: cannot be read: ${read.why}`];
  const notes = read.notes.map(({ path, message }) => describeFault({ path, message: `note: ${message}` }));
  if (read.state === "valid") return [`${read.file}: valid`, ...notes];
  return [`${read.file}: ${plural(read.faults.length, "fault")}`, ...read.faults.map(describeFault), ...notes];
}
