import type { ActionRecord } from "../../model/records.js";
import type { Input } from "../../model/report.js";
import { LONGEST_LINE } from "../../system/line-splitter.js";
import { MIB } from "../../system/read-file.js";
import { isNamed } from "../../wording/phrases.js";
import type { Dialect, LogFormat } from "../format.js";
import { formatOf } from "../formats.js";
import { joinTicks, type TickTracks } from "../journal/collector.js";
import { EventTable, FILE, rebase } from "../scan/event-table.js";
import { LineTimes, type PackedSummary, SKIPS_LOCATED } from "../scan/range-summary.js";
import { type TextId, TextPool } from "../scan/text-pool.js";
import type { LogHeader } from "../time/year.js";
import type { Named } from "./left-out.js";
import { familyOf } from "./rotations.js";

const MOST_RESERVED = 2 ** 24;
const SPARE = 1.25;

export interface FileFacts extends Named {
  modifiedAt: number;
  dialect: Dialect;
  firstLine: string;
  header?: LogHeader;
}

/** A file's ranges, joined. Line numbers are now the file's own, and times are still raw. */
export class ScannedFile extends LineTimes {
  readonly format: LogFormat;
  readonly input: Input;
  readonly events: EventTable;
  /** Files can be one log only if they share this. */
  readonly family: string;
  readonly hosts = new Map<TextId, LineTimes>();
  readonly ticks: TickTracks = new Map();
  /** By the text of their lines. */
  readonly actions = new Map<string, ActionRecord>();
  overlong = 0;
  private rangesAdded = 0;

  /** `pools` holds the texts of each family, whose events must be comparable. */
  constructor(
    readonly facts: FileFacts,
    pools: Map<string, TextPool>,
  ) {
    super(facts.dialect.longestStep);
    this.format = formatOf(facts.dialect);
    this.input = { file: facts.name, format: this.format.name, lines: 0, skipped: 0, skippedAt: [], rules: {} };
    this.family = familyOf(facts.name, this.format);
    this.events = new EventTable(this.format.rules, pools.get(this.family) ?? new TextPool(), 0);
    pools.set(this.family, this.events.texts);
  }

  get isBlank(): boolean {
    return this.input.skipped === 0 && !this.hasRecords;
  }

  get hasRecords(): boolean {
    return this.dated.streaks.length > 0 || this.ticks.size > 0 || this.actions.size > 0;
  }

  whyUnread(): string {
    if (this.overlong > 0) return `its lines are longer than ${LONGEST_LINE / MIB} MiB`;
    const fault = this.format.faultOf?.(this.facts.firstLine);
    return `no line is a valid ${this.format.name} line${fault ? ` (in the first, ${fault})` : ""}`;
  }

  /** The ids of the sessions that its lines call by this name. */
  idsNamed(wanted: string): string[] {
    const { events } = this;
    const ids = new Set<string>();
    for (let row = 0; row < events.length; row++) {
      const name = events.field(row, "name");
      const id =
        name && isNamed(wanted, `${events.field(row, "group") ?? ""}/${name}`, name) && events.field(row, "session");
      if (id) ids.add(id);
    }
    return [...ids];
  }

  /** Gives the file its place in the report's list of inputs. */
  numberAs(index: number): void {
    for (let row = 0; index > 0 && row < this.events.length; row++) this.events.set(row, FILE, index);
  }

  /** Takes in the next range. `rangeCount` is how many the file has, which tells how much room its events need. */
  add(summary: PackedSummary, rangeCount = 1): void {
    const { input, events } = this;
    const before = input.lines;
    const inAll = (count: number) => Math.min(MOST_RESERVED, Math.ceil(SPARE * rangeCount * count));
    if (before === 0) events.reserve(inAll(summary.events.at.length));
    const known = events.texts.size;
    const textIds = events.texts.absorb(summary.texts);
    // The second range shows how many texts are new in each.
    if (++this.rangesAdded === 2) events.texts.reserve(known + inAll(events.texts.size - known));
    rebase(summary.events, before, textIds);
    events.append(summary.events);
    this.join(summary.times, before);
    for (const { name, times } of summary.hosts) {
      const id = textIds[name] ?? 0;
      const host = this.hosts.get(id) ?? new LineTimes(this.facts.dialect.longestStep);
      host.join(times, before);
      this.hosts.set(id, host);
    }
    joinTicks(this.ticks, summary.ticks, { file: input.file, linesBefore: before, texts: events.texts, textIds });
    input.lines += summary.lines;
    if (this.facts.dialect.isExcerpt) return;
    input.skippedAt = [...input.skippedAt, ...summary.skippedAt.map((line) => line + before)].slice(0, SKIPS_LOCATED);
    input.skipped += summary.skipped;
    this.overlong += summary.overlong;
  }
}
