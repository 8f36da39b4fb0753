import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { isBuiltFrom, PROJECT, sourceDigest } from "./freshness.mjs";

export { PROJECT };

let isChecked = false;

/** In watch mode, the source may have changed since the last test file ran. */
export function distrustBuild() {
  isChecked = false;
}

/** Brings dist/ up to date with the source. Only the tests that call this wait for it. */
export function needBuild() {
  if (!isChecked && !isBuiltFrom(sourceDigest()))
    execFileSync(process.execPath, [join(import.meta.dirname, "build-if-stale.mjs")], { stdio: "pipe" });
  isChecked = true;
}

/** The path of a launcher in bin/ or of a file in dist/, once the build is fresh. */
export function built(path) {
  needBuild();
  return join(PROJECT, path);
}
