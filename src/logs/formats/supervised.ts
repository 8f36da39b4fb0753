import { SECOND } from "../../model/duration.js";
import type { PairingPolicy } from "../../model/event.js";

/** Under a process supervisor, a kick stays open until its session's exit, its next start, or a reboot. */
export const SUPERVISED: PairingPolicy = { beforeMs: 0, afterMs: Number.POSITIVE_INFINITY, supervised: true };

/** systemd can log `Stopped` before `Stopping`. */
export const SUPERVISED_OUT_OF_ORDER: PairingPolicy = { ...SUPERVISED, beforeMs: SECOND };
