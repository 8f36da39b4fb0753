import * as z from "zod/mini";
import { parseJsonAs } from "../../util/validation.js";
import type { LineReader, LogFormat } from "../format.js";
import { CLOSE_BRACE, OPEN_BRACE, QUOTE, readDigits, seek } from "../scan/ascii.js";
import { DETAIL, NUMBER, SESSION } from "../scan/event-table.js";
import { Finder } from "../scan/finder.js";
import { Literal } from "../scan/literal.js";
import type { RangeSummary } from "../scan/range-summary.js";
import { ZONED } from "../time/stamp-reader.js";
import { SUPERVISED_OUT_OF_ORDER } from "./supervised.js";
import { readKernelMessage, readManagerMessage } from "./systemd/messages.js";
import { CLOCK_READING, RULES } from "./systemd/rules.js";
import { compareClocks, settleSystemd } from "./systemd/settle.js";

// journald writes a message that is not plain text as an array of bytes, and a huge one as null.
const text = z.catch(z.optional(z.string()), undefined);
const recordSchema = z.object({
  MESSAGE: z.catch(z.union([z.string(), z.array(z.number())]), ""),
  UNIT: text,
  USER_UNIT: text,
  _PID: text,
});

const MANAGER = new Literal('systemd"');
const KERNEL = new Literal('kernel"');
/** Room for a reader to look past the end of a message. */
const PADDING = Buffer.alloc(16);

/** `journalctl -o json` */
export const systemdJson: LogFormat = {
  name: "systemd-json",
  rules: RULES,
  chatters: true,
  pairing: SUPERVISED_OUT_OF_ORDER,
  signature: /^\{.*"__REALTIME_TIMESTAMP" ?: ?"\d/,
  reader: (summary) => new JsonRecordReader(summary),
  settleFile: compareClocks,
  settle: settleSystemd,
};

/** A key and its closing quote can occur only as a key, since a quote inside a value is escaped. */
class Field {
  private readonly finder: Finder;

  constructor(private readonly key: string) {
    this.finder = new Finder(`${key}"`);
  }

  /** Where the field's text begins, or -1. */
  find(block: Buffer, view: DataView, start: number, end: number): number {
    for (let from = start; ; ) {
      const found = this.finder.find(block, from, end);
      if (found < 0) return -1;
      from = found + this.key.length + 1;
      if (view.getUint8(found - 1) === QUOTE) return seek(view, QUOTE, from, end) + 1;
    }
  }
}

/** Most records matter only for their clocks, so only those of systemd and the kernel are parsed whole. */
class JsonRecordReader implements LineReader {
  private readonly wallClock = new Field("__REALTIME_TIMESTAMP");
  private readonly monotonicClock = new Field("__MONOTONIC_TIMESTAMP");
  private readonly bootId = new Field("_BOOT_ID");
  private readonly program = new Field("SYSLOG_IDENTIFIER");
  private boot = -1;
  private lead = Number.NaN;

  constructor(private readonly summary: RangeSummary) {}

  read(block: Buffer, view: DataView, start: number, end: number): boolean {
    const { summary } = this;
    if (view.getUint8(start) !== OPEN_BRACE || view.getUint8(end - 1) !== CLOSE_BRACE) return false;
    const wallAt = this.wallClock.find(block, view, start, end);
    const microseconds = wallAt < 0 ? 0 : readDigits(view, wallAt, Math.min(end, wallAt + 16));
    if (microseconds === 0) return false;
    summary.stamp.at = Math.floor(microseconds / 1000);
    summary.stamp.clock = ZONED;
    this.readClocks(block, view, start, end, microseconds);

    const program = this.program.find(block, view, start, end);
    const isManager = program >= 0 && MANAGER.isAt(view, program, end);
    if (isManager || (program >= 0 && KERNEL.isAt(view, program, end))) {
      if (!this.readMessage(block.toString("utf8", start, end), isManager)) return false;
    }
    summary.markDated();
    return true;
  }

  private readClocks(block: Buffer, view: DataView, start: number, end: number, wall: number): void {
    const { summary } = this;
    const monotonicAt = this.monotonicClock.find(block, view, start, end);
    const bootAt = this.bootId.find(block, view, start, end);
    if (monotonicAt < 0 || bootAt < 0) return;
    const boot = summary.texts.idOfBytes(view, bootAt, Math.min(end, bootAt + 32));
    const lead = Math.round((wall - readDigits(view, monotonicAt, end)) / 1e6);
    if (boot === this.boot && lead === this.lead) return;
    this.boot = boot;
    this.lead = lead;
    const row = summary.event(RULES.indexOf(CLOCK_READING));
    summary.events.set(row, DETAIL, boot);
    summary.events.set(row, NUMBER, lead);
  }

  private readMessage(line: string, isManager: boolean): boolean {
    const { summary } = this;
    const record = parseJsonAs(recordSchema, line);
    if (!record) return false;
    const message = typeof record.MESSAGE === "string" ? Buffer.from(record.MESSAGE) : Buffer.from(record.MESSAGE);
    const padded = Buffer.concat([message, PADDING]);
    const view = new DataView(padded.buffer, padded.byteOffset, padded.length);
    if (!isManager) {
      readKernelMessage(summary, view, 0, message.length);
      return true;
    }
    const row = readManagerMessage(summary, view, 0, message.length, Number(record._PID) || 1);
    const unit = record.UNIT ?? record.USER_UNIT;
    if (row >= 0 && unit) summary.events.set(row, SESSION, summary.texts.idOf(unit));
    return true;
  }
}
