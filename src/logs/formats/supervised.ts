import type { PairingPolicy } from "../../model/event.js";
import { SECOND } from "../../util/duration.js";
import type { LineReader } from "../format.js";
import type { RangeSummary } from "../scan/range-summary.js";

/** Under a process supervisor, a kick stays open until its session's exit, its next start, or a reboot. */
export const SUPERVISED: PairingPolicy = { beforeMs: 0, afterMs: Number.POSITIVE_INFINITY, supervised: true };

/** systemd can log `Stopped` before `Stopping`. */
export const SUPERVISED_OUT_OF_ORDER: PairingPolicy = { ...SUPERVISED, beforeMs: SECOND };

/** Reads what follows a line's stamp. */
type RestReader = (view: DataView, stampEnd: number, end: number) => void;

/** For a log whose lines begin with an ISO stamp, and all count as activity. */
export class StampedLines implements LineReader {
  constructor(
    private readonly summary: RangeSummary,
    private readonly readRest: RestReader,
  ) {}

  read(_block: Buffer, view: DataView, start: number, end: number): boolean {
    const stampEnd = this.summary.stamp.iso(view, start, end);
    if (stampEnd < 0) return false;
    this.readRest(view, stampEnd, end);
    this.summary.markDated();
    return true;
  }
}
