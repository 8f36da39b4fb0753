// Builds dist/ unless it was built from these very files. Test files run side by side, so they take turns here.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const STAMP = "dist/.built-from";

process.chdir(join(import.meta.dirname, "../.."));
const filesUnder = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
const hash = createHash("sha1").update(process.version);
for (const path of ["package.json", "package-lock.json", ...["src", "scripts", "bin"].flatMap(filesUnder)].sort()) {
  if (statSync(path).isFile()) hash.update(path).update(readFileSync(path));
}
const digest = hash.digest("hex");
const isFresh = () => existsSync(STAMP) && readFileSync(STAMP, "utf8") === digest;

if (!isFresh()) {
  const { lock } = await import("proper-lockfile");
  const release = await lock("dist", {
    realpath: false,
    stale: 60_000,
    retries: { retries: 900, factor: 1, minTimeout: 100 },
  });
  if (!isFresh()) {
    execFileSync(process.execPath, ["scripts/build.mjs", "--no-types"], { stdio: "inherit" });
    writeFileSync(STAMP, digest);
  }
  await release();
}
