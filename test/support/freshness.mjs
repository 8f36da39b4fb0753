import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const PROJECT = join(import.meta.dirname, "../..");
export const STAMP = join(PROJECT, "dist/.built-from");

const filesUnder = (folder) =>
  readdirSync(join(PROJECT, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));

/** A digest of all that the build is made from. */
export function sourceDigest() {
  const hash = createHash("sha1").update(process.version);
  const manifests = ["package.json", "package-lock.json"].map((name) => join(PROJECT, name));
  for (const path of [...manifests, ...["src", "scripts", "bin"].flatMap(filesUnder)].sort())
    hash.update(path).update(readFileSync(path));
  return hash.digest("hex");
}

export const isBuiltFrom = (digest) => existsSync(STAMP) && readFileSync(STAMP, "utf8") === digest;
