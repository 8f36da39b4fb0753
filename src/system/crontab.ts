import { SECOND } from "../util/duration.js";
import { Failure } from "../util/failure.js";
import { describeExit, type Finished, runProbe } from "./probe.js";

const TIMEOUT_MS = 60 * SECOND;
// The first is how Vixie cron and its heirs say it, the second BusyBox. A missing spool folder is neither.
const NO_CRONTAB = /\bno crontab for\b|^crontab: can't open '[^'/]+': No such file or directory$/im;

/** The user's crontab, as bytes: it need not be UTF-8, and is written back as it was. */
export async function readCrontab(): Promise<Buffer> {
  const listing = await crontab("-l");
  if (listing.code === 0) return listing.stdoutBytes;
  if (NO_CRONTAB.test(listing.stderr) && listing.stdout === "") return Buffer.alloc(0);
  throw failure("-l", listing);
}

export async function writeCrontab(content: Buffer): Promise<void> {
  const result = await crontab("-", content);
  if (result.code !== 0) throw failure("-", result);
}

async function crontab(flag: string, input?: Buffer): Promise<Finished> {
  const env = { ...process.env, LC_ALL: "C" };
  const result = await runProbe(["crontab", flag], { timeoutMs: TIMEOUT_MS, env, input });
  if (!result.known) throw new Failure("unreadable", `cannot run \`crontab ${flag}\`: ${result.why}`);
  return result.value;
}

function failure(flag: string, { code, stderr }: Finished): Failure {
  const said = stderr.trim();
  return new Failure("unreadable", `\`crontab ${flag}\` ${describeExit(code)}${said && `: ${said}`}`);
}
