// The recorder loads this as a bundle of its own, and only when a glance at the journal calls for it.
import { dirname, join } from "node:path";
import type { Config, Recipient } from "../../model/config.js";
import { actionsPath, appendAction } from "../../store/actions.js";
import { hostName } from "../../store/host.js";
import { lastMessages } from "../../store/messages.js";
import { isPaused } from "../../store/pause.js";
import { checkAppendable } from "../../system/append.js";
import { tryLock } from "../../system/lock.js";
import { known, type Measured } from "../../util/measured.js";
import type { Glance } from "./glance.js";
import { findOwed } from "./recent.js";
import { tell } from "./reports.js";
import { send } from "./send.js";

/** Sends the message that is owed, if one is, and records it. One that fails is still owed at the next tick. */
export async function notifyIfOwed(config: Config, recipient: Recipient, glance: Glance): Promise<Measured<null>> {
  const host = hostName(config);
  const owner = encodeURIComponent(`${host}/${config.fleet}`).slice(0, 200);
  const lock = await tryLock(join(dirname(actionsPath(config)), `.notify-${owner}.lock`));
  if (!lock) return known(null);
  try {
    const situation = { ...lastMessages(config), ...glance, afterMs: recipient.afterMs };
    const owed = await findOwed(config, situation);
    if (!owed) return known(null);
    // A message that cannot be recorded would be sent again at every tick.
    checkAppendable(actionsPath(config));
    const { event, outage, ticks } = owed;
    const telling = await tell(config, ticks, outage);
    if (isPaused(config) || !lock.isHeld()) return known(null);

    const sent = await send({ event, host, fleet: config.fleet, ...telling }, recipient, config);
    const iso = (at: number) => new Date(at).toISOString();
    const deed = { event, state: outage?.state, from: outage && iso(outage.from), asOf: iso(ticks.at(-1)?.at ?? 0) };
    if (sent.known) appendAction(config, { action: "notify", ...deed });
    else if (!situation.failed) appendAction(config, { action: "notify-failed", ...deed, reason: sent.why });
    return sent;
  } finally {
    lock.release();
  }
}
