import * as z from "zod/mini";
import { SECOND } from "../../util/duration.js";
import { parseJsonAs } from "../../util/validation.js";
import { SUPERVISED, SYSLOG_STAMP } from "../format.js";
import { type JsonRecord, jsonLinesFormat, type RecordSink, textFormat } from "../scan/readers.js";
import { zoneUsing } from "../time/names.js";
import type { LogHeader } from "../time/year.js";
import { SYSTEMD_QUOTING } from "./quoting.js";
import { CLOCK_READING, MARKERS, RULES } from "./systemd/rules.js";
import { servicesIn } from "./systemd/services.js";
import { compareClocks, settleSystemd } from "./systemd/settle.js";

const SHARED = {
  rules: RULES,
  quoting: SYSTEMD_QUOTING,
  supervisor: "systemd",
  chatters: true,
  traitsOf: servicesIn,
  // `Stopped` can be logged before `Stopping`.
  pairing: { ...SUPERVISED, beforeMs: SECOND },
  settle: settleSystemd,
};

/** `--no-hostname` leaves out the host. */
const LINE_START = String.raw`^${SYSLOG_STAMP}(?:\S+ )?`;
const HAS_RULES = new Set<string | undefined>(["kernel", "systemd", "systemd-oomd", "systemd-sleep"]);

/** journalctl's short forms, and syslog. */
export const systemd = textFormat({
  ...SHARED,
  name: "systemd",
  signature: new RegExp(String.raw`${LINE_START}(?:(?:systemd(?:-oomd|-sleep)?|\S*init\.scope)(?:\[\d+\])?|kernel): `),
  shape: new RegExp(String.raw`${LINE_START}\S+: `),
  sufficientShape: new RegExp(String.raw`^${SYSLOG_STAMP}\S+ (?:[^\s:]+\[\d+\]|sudo): `),
  namesHost: true,
  header: readHeader,
  stamps: ["syslog", "weekday", "epoch"],
  heads: ["{time} {host} ", "{time} ", "{time}"],
  markers: MARKERS,
  samples: [
    ["start web.service", "Nov 02 09:00:00 box systemd[1]: Started web.service - Web."],
    ["kick web.service", "Nov 02 09:01:00 box systemd[1]: Stopping web.service - Web..."],
    ["", "Nov 02 09:01:01 box systemd[1]: web.service: Deactivated successfully."],
    ["exit web.service", "Nov 02 09:01:01 box systemd[1]: Stopped web.service - Web."],
    ["kick db.service oom", "Nov 02 09:01:30 box kernel: Out of memory: Killed process 2001 (db) total-vm:900000kB"],
    ["exit db.service", "Nov 02 09:01:30 box systemd[1]: db.service: Main process exited, code=killed, status=9/KILL"],
    ["retry db.service", "Nov 02 09:01:31 box systemd[1]: db.service: Scheduled restart job, restart counter is at 5."],
    ["gave-up db.service", "Nov 02 09:01:31 box systemd[1]: db.service: Start request repeated too quickly."],
    ["suspend", "Nov 02 09:02:00 box kernel: [  812.1] PM: suspend entry (deep)"],
    ["host-stop", "Nov 02 09:03:00 box systemd[1]: Reached target Power-Off."],
    ["reboot", "-- Reboot --"],
    ["", "Nov 02 09:05:00 box cron[2]: hello"],
  ],
});

/** `journalctl -o json` */
export const systemdJson = jsonLinesFormat({
  ...SHARED,
  name: "systemd-json",
  signature: /^\{.*"__REALTIME_TIMESTAMP" ?: ?"\d/,
  records: readRecords,
  settleFile: compareClocks,
  samples: [
    [
      "start a.service",
      '{"__REALTIME_TIMESTAMP":"1793610060000000","SYSLOG_IDENTIFIER":"systemd","UNIT":"a.service","MESSAGE":"Started A."}',
    ],
  ],
});

// journald writes a message that is not plain text as an array of bytes, and a huge one as null.
const text = z.catch(z.optional(z.string()), undefined);
const recordSchema = z.object({
  MESSAGE: z.catch(z.union([z.string(), z.array(z.number())]), ""),
  UNIT: text,
  USER_UNIT: text,
  _PID: text,
});

/** Most records matter only for their clocks, so only those of the programs that have rules are parsed whole. */
function readRecords(sink: RecordSink) {
  let [lastBoot, lastLead]: [string | undefined, number] = ["", Number.NaN];
  return (record: JsonRecord): boolean => {
    const wall = record.number("__REALTIME_TIMESTAMP");
    if (!(wall > 0 && wall < 1e16)) return false;
    sink.date(Math.floor(wall / 1000));
    const [boot, program] = [record.text("_BOOT_ID"), record.text("SYSLOG_IDENTIFIER")];
    const hasRules = HAS_RULES.has(program);
    sink.host(record.text("_HOSTNAME"));
    const lead = Math.round((wall - record.number("__MONOTONIC_TIMESTAMP")) / 1e6);
    if (boot && !Number.isNaN(lead) && (boot !== lastBoot || lead !== lastLead))
      sink.event(CLOCK_READING, { boot, seconds: `${lead}` });
    lastBoot = boot;
    lastLead = lead;
    if (!hasRules) return true;

    const parsed = parseJsonAs(recordSchema, record.whole());
    if (!parsed) return false;
    const { MESSAGE, _PID = "1", UNIT, USER_UNIT } = parsed;
    const message = typeof MESSAGE === "string" ? MESSAGE : Buffer.from(MESSAGE).toString();
    sink.message(`${program}${program === "kernel" ? "" : `[${_PID}]`}: ${message}`, UNIT ?? USER_UNIT);
    return true;
  };
}

const STAMP = String.raw`\S+ (\d{4}-\d\d-\d\d) ([\d:]{8}) ([^\s,.]+)`;
const HEADER = new RegExp(`-- (?:Logs begin|Journal begins) at ${STAMP}(?:, ends? at ${STAMP})?`);

/** Reads the first line that journalctl prints. */
function readHeader(text: string): LogHeader | undefined {
  const [, date, time, abbreviation = "", endDate, endTime, endAbbreviation = abbreviation] = HEADER.exec(text) ?? [];
  const begins = Date.parse(`${date}T${time}Z`);
  if (Number.isNaN(begins)) return undefined;
  const zone = zoneUsing([abbreviation, endAbbreviation]);
  const offset = abbreviation === endAbbreviation ? /^([+-]\d\d)(\d\d)?$/.exec(abbreviation) : null;
  return {
    begins,
    ends: Date.parse(`${endDate}T${endTime}Z`) || undefined,
    zone: offset ? `${offset[1]}:${offset[2] ?? "00"}` : zone,
  };
}
