import { createHash } from "node:crypto";
import { hostname } from "node:os";
import { join, resolve } from "node:path";
import { defaultConfigPath } from "../../config/load.js";
import { hostKey } from "../../domain/ticks.js";
import type { Config } from "../../model/config.js";
import { readActionHistory } from "../../store/action-history.js";
import { appendAction } from "../../store/actions.js";
import { identifyHost } from "../../store/host.js";
import { type Pause, readPause } from "../../store/pause.js";
import { type Lock, tryLock } from "../../system/lock.js";
import { realPath } from "../../system/same-file.js";
import { Failure, type Outcome } from "../../util/failure.js";
import { plural } from "../../util/text.js";
import { type Attempt, type Decision, gravest, noteFailure, type Round, Veto } from "./attempt.js";
import { type ManifestFile, readManifests } from "./manifests.js";
import { relaunch } from "./relaunch.js";

export interface ReviveOptions {
  /** Manifests, or folders of them. The default is the config's `revive.manifests`. */
  paths?: readonly string[];
  /** Test everything, wait for nothing, and write nothing. */
  dryRun?: boolean;
  onWait?: Round["onWait"];
}

export interface ReviveResult {
  /** The gravest of the manifests' outcomes. */
  outcome: Outcome;
  /** While one is in force, no manifest is read. */
  pause: Pause | null;
  revivals: Decision[];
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

  const round: Round = { config, dryRun, onWait, coldStart: { waited: false } };
  const files = new Map(readManifests(paths.map((path) => resolve(path))).map((read) => [realPath(read.file), read]));
  const revivals: Decision[] = [];
  // One at a time, so that each manifest sees what the one before it launched.
  for (const read of files.values()) revivals.push(await decide(round, read));
  return { outcome: gravest(revivals.map(({ outcome }) => outcome)), pause: null, revivals };
}

async function decide(round: Round, read: ManifestFile): Promise<Decision> {
  const decision: Decision = {
    file: read.file,
    revival: read.state === "valid" ? read.manifest.revival : null,
    result: round.dryRun ? "would-launch" : "launched",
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
    if (read.state === "unreadable") throw new Veto("manifest", "unreadable", "manifest unreadable", read.why);
    if (read.state === "refused") {
      throw new Veto("manifest", "findings", "manifest invalid", plural(read.faults.length, "fault"));
    }
    const attempt = { ...round, manifest: read.manifest, decision };
    checkHost(attempt);
    if (!round.dryRun) lock = await lockWorktree(attempt);
    await relaunch(attempt, lock);
  } catch (error) {
    const { check, outcome, reason, result, message } = asVeto(error);
    decision.checks.push({ check, passed: false, says: message });
    Object.assign(decision, { result, reason, outcome: gravest([decision.outcome, outcome]) });
    if (!round.dryRun) noteFailure(decision, () => recordChangeOfReason(round.config, decision));
  } finally {
    lock?.release();
  }
  return decision;
}

// Below the checks, only the lock and the actions file fail in this way.
function asVeto(error: unknown): Veto {
  if (error instanceof Veto) return error;
  if (error instanceof Failure) return new Veto("record", error.outcome, "cannot keep the record", error.message);
  throw error;
}

function checkHost({ config, manifest: { host } }: Attempt): void {
  if (host === undefined) return;
  const { name, borrowed } = identifyHost(config);
  const here = borrowed ? hostname() : name;
  if (hostKey(host) === hostKey(here)) return;
  if (hostKey(host) === hostKey(name)) {
    const doubt = `the manifest is for ${host}, and nothing shows that this machine, ${here}, is that host`;
    // A config that names the host would let every machine that reads it pass.
    const file = config.file ?? defaultConfigPath();
    const mend = `If it is, and no other machine reads ${file}, add "host": ${JSON.stringify(name)} to that file.`;
    throw new Veto("host", "findings", "host unconfirmed", `${doubt}. ${mend}`);
  }
  throw new Veto("host", "ok", "another host", `the manifest is for ${host}, and this is ${here}`, "skipped");
}

// The worktree is what two launches must not share, whichever manifests name it.
async function lockWorktree({ config, manifest }: Attempt): Promise<Lock> {
  const key = createHash("sha256").update(realPath(manifest.coordinator.worktree)).digest("hex").slice(0, 16);
  const lock = await tryLock(join(config.stateDir, `.quietgap-revive-${key}.lock`));
  if (!lock) throw new Veto("lock", "ok", "lock held", "another revive is at work on this worktree", "skipped");
  return lock;
}

const SETS_THE_STANCE = new Set(["refuse", "clear", "launch"]);

/** Records a new reason for refusing, or the end of the last one. A tick that changes neither writes nothing. */
function recordChangeOfReason(config: Config, { file, revival, result, reason }: Decision): void {
  if (result !== "refused" && result !== "left-alone") return;
  // A manifest that cannot be read has no slug, so its file stands for it.
  const last = readActionHistory(config).findLast(
    ({ record }) =>
      record && SETS_THE_STANCE.has(record.action) && (record.revival === revival || record.manifest === file),
  )?.record;
  const standing = last?.action === "refuse" ? last.reason : undefined;
  const subject = { revival: revival ?? undefined, manifest: file, reason: reason ?? undefined };
  if (result === "refused" && reason !== standing) appendAction(config, { action: "refuse", ...subject });
  if (result === "left-alone" && standing !== undefined) appendAction(config, { action: "clear", ...subject });
}
