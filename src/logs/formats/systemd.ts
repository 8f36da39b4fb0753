import type { LogFormat } from "../format.js";
import { isDigit, readDigits, SPACE, seek } from "../scan/ascii.js";
import { Literal } from "../scan/literal.js";
import type { RangeSummary } from "../scan/range-summary.js";
import { MONTH_NAME } from "../time/names.js";
import { SUPERVISED_OUT_OF_ORDER } from "./supervised.js";
import { readHeader } from "./systemd/header.js";
import { readKernelMessage, readManagerMessage } from "./systemd/messages.js";
import { REBOOT, RULES } from "./systemd/rules.js";
import { settleSystemd } from "./systemd/settle.js";

const MANAGER = new Literal("systemd[");
const BARE_MANAGER = new Literal("systemd: ");
const KERNEL = new Literal("kernel: ");
const BOOT_MARKERS = ["-- Reboot --", "-- Boot "].map((text) => new Literal(text));
const HEADERS = ["-- Logs begin ", "-- Journal begins "].map((text) => new Literal(text));

const LINE_START = String.raw`^ ?(?:${MONTH_NAME} [ \d]\d [\d:.]{8,15}|\d{4}-\d\d-\d\dT[\d:.,+Z-]+) \S+ `;

/** journalctl's short forms, and syslog: `Feb 04 09:40:47 host systemd[1]: Stopping web.service - Web...` */
export const systemd: LogFormat = {
  name: "systemd",
  rules: RULES,
  chatters: true,
  pairing: SUPERVISED_OUT_OF_ORDER,
  signature: new RegExp(String.raw`${LINE_START}(?:systemd(?:\[\d+\])?|kernel): `),
  shape: new RegExp(String.raw`${LINE_START}[^\s:]+\[\d+\]: |${LINE_START}(?:kernel|sudo|systemd): `),
  shapeSuffices: true,
  header: readHeader,

  reader(summary) {
    const { stamp } = summary;
    return {
      read(_block, view, start, end) {
        let stampEnd = isDigit(view.getUint8(start)) ? stamp.iso(view, start, end) : -1;
        if (stampEnd < 0) stampEnd = stamp.syslog(view, start, end);
        if (stampEnd < 0) return readMarker(summary, view, start, end);
        // The host's name can change within a file, so it is passed over.
        const program = seek(view, SPACE, stampEnd + 1, end) + 1;
        if (MANAGER.isAt(view, program, end)) {
          const pid = readDigits(view, program + MANAGER.length, end);
          readManagerMessage(summary, view, seek(view, SPACE, program + MANAGER.length, end) + 1, end, pid);
        } else if (KERNEL.isAt(view, program, end)) {
          readKernelMessage(summary, view, program + KERNEL.length, end);
        } else if (BARE_MANAGER.isAt(view, program, end)) {
          readManagerMessage(summary, view, program + BARE_MANAGER.length, end, 1);
        }
        summary.markDated();
        return true;
      },
    };
  },

  settle: settleSystemd,
};

function readMarker(summary: RangeSummary, view: DataView, start: number, end: number): boolean {
  const begins = (literal: Literal) => literal.isAt(view, start, end);
  if (!BOOT_MARKERS.some(begins)) return HEADERS.some(begins);
  summary.event(RULES.indexOf(REBOOT), Number.NaN);
  return true;
}
