import type { Config } from "../../model/config.js";
import { readActionHistory } from "../../store/action-history.js";
import { appendAction } from "../../store/actions.js";
import type { Verdict } from "./verdict.js";

const SETS_THE_STANCE = new Set(["refuse", "clear", "launch"]);

/** Records a new reason for refusing, or the end of the last one. A tick that changes neither writes nothing. */
export function recordChangeOfReason(config: Config, { file, revival, result, reason }: Verdict): void {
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
