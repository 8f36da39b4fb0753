// Builds dist/ unless it was built from these very files. Test files run side by side, so they take turns here.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { lock } from "proper-lockfile";
import { isBuiltFrom, PROJECT, STAMP, sourceDigest } from "./freshness.mjs";

process.chdir(PROJECT);
const digest = sourceDigest();
const retries = { retries: 900, factor: 1, minTimeout: 100 };
const release = await lock("dist", { realpath: false, stale: 60_000, retries });
if (!isBuiltFrom(digest)) {
  execFileSync(process.execPath, ["scripts/build.mjs", "--no-types"], { stdio: "inherit" });
  writeFileSync(STAMP, digest);
}
await release();
