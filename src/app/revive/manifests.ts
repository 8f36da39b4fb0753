import { readdirSync } from "node:fs";
import { join } from "node:path";
import { checkManifest, type Manifest } from "../../model/manifest.js";
import { describeError, errorCode } from "../../system/errors.js";
import { readSmallFile } from "../../system/read-file.js";
import { parseUserJson, USER_JSON_LIMIT } from "../../system/read-json.js";
import type { Fault } from "../../util/validation.js";

export type ManifestFile =
  | { file: string; state: "valid"; manifest: Manifest }
  | { file: string; state: "refused"; faults: Fault[] }
  | { file: string; state: "unreadable"; why: string };

/** Reads and checks manifests. A folder stands for the `.json` files in it. It never throws. */
export function readManifests(paths: readonly string[]): ManifestFile[] {
  return paths.flatMap((path) => {
    try {
      const names = readdirSync(path).filter((name) => /^[^.].*\.json$/i.test(name));
      return names.sort().map((name) => readManifest(join(path, name)));
    } catch (error) {
      if (errorCode(error) === "ENOTDIR") return [readManifest(path)];
      return [{ file: path, state: "unreadable", why: describeError(error) }];
    }
  });
}

function readManifest(file: string): ManifestFile {
  const refused = (message: string): ManifestFile => ({ file, state: "refused", faults: [{ path: "$", message }] });
  const read = readSmallFile(file, USER_JSON_LIMIT);
  if (!read.known)
    return "tooLarge" in read ? refused(`it is ${read.why}`) : { file, state: "unreadable", why: read.why };
  if (!read.value) return { file, state: "unreadable", why: "it does not exist" };
  const json = parseUserJson(read.value.text);
  if (!json.known) return refused(json.why);
  const checked = checkManifest(json.value);
  if (!checked.valid) return { file, state: "refused", faults: checked.faults };
  return { file, state: "valid", manifest: checked.value };
}
