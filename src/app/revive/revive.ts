import { createHash } from "node:crypto";
import { hostname } from "node:os";
import { join, resolve } from "node:path";
import type { Config } from "../../model/config.js";
import { hostKey } from "../../model/tick.js";
import { identifyHost } from "../../store/host.js";
import { type Pause, readPause } from "../../store/pause.js";
import { type Lock, tryLock } from "../../system/lock.js";
import { realPath } from "../../system/same-file.js";
import { Failure, type Outcome } from "../../util/failure.js";
import { plural } from "../../util/text.js";
import type { Attempt, Run } from "./attempt.js";
import { type ManifestFile, readManifests } from "./manifests.js";
import { recordChangeOfReason } from "./refusals.js";
import { relaunch } from "./relaunch.js";
import { gravest, noteFailure, Stop, type Verdict } from "./verdict.js";

export interface ReviveOptions {
  /** Manifests, or folders of them. The default is the config's `revive.manifests`. */
  paths?: readonly string[];
  /** Test everything, wait for nothing, and write nothing. */
  dryRun?: boolean;
  onWait?: Run["onWait"];
}

export interface ReviveResult {
  /** The gravest of the manifests' outcomes. */
  outcome: Outcome;
  /** While one is in force, no manifest is read. */
  pause: Pause | null;
  revivals: Verdict[];
}

/** Relaunches each manifest's coordinator if it is absent and its campaign needs it. */
export async function revive(config: Config, options: ReviveOptions = {}): Promise<ReviveResult> {
  const { paths = config.revive?.manifests ?? [], dryRun = false, onWait = () => {} } = options;
  const pause = readPause(config);
  if (!pause.known) {
    const mend = "Run `quietgap pause` or `quietgap resume` to settle it.";
    throw new Failure(
      "unreadable",
      `cannot tell if the fleet is paused, so nothing is launched: ${pause.why}. ${mend}`,
    );
  }
  if (pause.value) return { outcome: "ok", pause: pause.value, revivals: [] };

  const run: Run = { config, dryRun, onWait, waitedForColdStart: false };
  const files = new Map(readManifests(paths.map((path) => resolve(path))).map((read) => [realPath(read.file), read]));
  const revivals: Verdict[] = [];
  // One at a time, so that each manifest sees what the one before it launched.
  for (const read of files.values()) revivals.push(await decide(run, read));
  return { outcome: gravest(revivals.map(({ outcome }) => outcome)), pause: null, revivals };
}

async function decide(run: Run, read: ManifestFile): Promise<Verdict> {
  const verdict: Verdict = {
    file: read.file,
    revival: read.state === "valid" ? read.manifest.revival : null,
    result: run.dryRun ? "would-launch" : "launched",
    outcome: "ok",
    reason: null,
    checks: [],
    absent: null,
    command: null,
    faults: read.state === "refused" ? read.faults : [],
    notes: [],
  };
  let lock: Lock | undefined;
  try {
    if (read.state === "unreadable") throw new Stop("manifest", "unreadable", "manifest unreadable", read.why);
    if (read.state === "refused") {
      throw new Stop("manifest", "findings", "manifest invalid", plural(read.faults.length, "fault"));
    }
    const attempt = { run, manifest: read.manifest, verdict };
    checkHost(attempt);
    if (!run.dryRun) lock = await lockWorktree(attempt);
    await relaunch(attempt, lock);
  } catch (error) {
    const { check, outcome, reason, result, message } = asStop(error);
    verdict.checks.push({ check, passed: false, says: message });
    Object.assign(verdict, { result, reason, outcome: gravest([verdict.outcome, outcome]) });
    if (!run.dryRun) noteFailure(verdict, () => recordChangeOfReason(run.config, verdict));
  } finally {
    lock?.release();
  }
  return verdict;
}

// Below the checks, only the lock and the actions file fail in this way.
function asStop(error: unknown): Stop {
  if (error instanceof Stop) return error;
  if (error instanceof Failure) return new Stop("record", error.outcome, "cannot keep the record", error.message);
  throw error;
}

function checkHost({ run, manifest: { host } }: Attempt): void {
  if (host === undefined) return;
  const { name, borrowed } = identifyHost(run.config);
  const here = borrowed ? hostname() : name;
  if (hostKey(host) === hostKey(here)) return;
  if (hostKey(host) === hostKey(name)) {
    const doubt = `the manifest is for ${host}, and nothing shows that this machine, ${here}, is that host`;
    throw new Stop("host", "findings", "host unconfirmed", `${doubt}. If it is, set "host" in the config.`);
  }
  throw new Stop("host", "ok", "another host", `the manifest is for ${host}, and this is ${here}`, "skipped");
}

// The worktree is what two launches must not share, whichever manifests name it.
async function lockWorktree({ run, manifest }: Attempt): Promise<Lock> {
  const key = createHash("sha256").update(realPath(manifest.coordinator.worktree)).digest("hex").slice(0, 16);
  const lock = await tryLock(join(run.config.stateDir, `.quietgap-revive-${key}.lock`));
  if (!lock) throw new Stop("lock", "ok", "lock held", "another revive is at work on this worktree", "skipped");
  return lock;
}
