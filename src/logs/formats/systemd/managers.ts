// For how long each user's manager is known to have run. While it runs, any other manager is another user's.

import { firstPassing } from "../../../util/collections.js";
import type { Draft, FormatRule } from "../../format.js";
import { MANAGER_EXIT, STARTING } from "./rules.js";
import { groupOf, TOGETHER } from "./units.js";

/** The system's unit for a user's manager. No line ties it to the manager's pid. */
const MANAGER_UNIT = /^(?:user@\d+\.service$|User Manager for UID )/;

/** One manager's events, from its first row to its last. */
interface Life {
  firstRow: number;
  lastRow: number;
  from: number;
  to: number;
  hasExited: boolean;
}

/** The end of some manager that was started at `startRow`. At -1, it may be any of them. */
interface End {
  startRow: number;
  row: number;
  at: number;
}

export class Managers {
  /** By group. A pid can be used again. */
  private readonly lives = new Map<string | null, Life[]>();
  private readonly running = new Map<string, Life>();
  private readonly units = new Map<string, { startRow: number; lastRule: FormatRule }>();
  private readonly ends: End[] = [];
  private readonly knownUntil = new Map<Life, number>();
  private tellsOfUnits = false;

  constructor(events: Draft) {
    const unitOf = events.oncePer(["session"], (row) => MANAGER_UNIT.exec(events.field(row, "session") ?? "")?.input);
    for (let row = 0; row < events.length; row++) {
      const rule = events.rule(row);
      const at = events.time(row);
      if (rule.kind === "reboot" || rule.kind === "host-stop") this.endAll(row, at);
      else if (rule === MANAGER_EXIT) this.exit(groupOf(events.field(row, "pid")), row, at);
      else if (rule.kind !== "hint") {
        const group = events.field(row, "group");
        const unit = group === null ? unitOf(row) : undefined;
        if (group !== null) this.see(group, row, at);
        else if (unit) this.followUnit(unit, rule, row, at);
      }
    }
  }

  /** Until when the manager that had this group at this time is known to have run. */
  ranUntil(group: string | null, at: number): number {
    const life = this.lives.get(group)?.findLast(({ from }) => from <= at + TOGETHER);
    if (!life) return Number.NEGATIVE_INFINITY;
    // A journal that tells of no manager's unit may have been filtered, and so lack the end of this one.
    if (life.hasExited || !this.tellsOfUnits) return life.to;
    const until = this.knownUntil.get(life) ?? this.firstPossibleEnd(life);
    this.knownUntil.set(life, until);
    return until;
  }

  private firstPossibleEnd({ firstRow, lastRow }: Life): number {
    for (let index = firstPassing(this.ends, ({ row }) => row > lastRow); index < this.ends.length; index++) {
      const { startRow, at } = this.ends[index] as End;
      if (startRow < firstRow) return at;
    }
    return Number.POSITIVE_INFINITY;
  }

  private see(group: string, row: number, at: number): Life {
    const known = this.running.get(group);
    if (known) return Object.assign(known, { lastRow: row, to: at });
    const life = { firstRow: row, lastRow: row, from: at, to: at, hasExited: false };
    this.running.set(group, life);
    if (!this.lives.get(group)?.push(life)) this.lives.set(group, [life]);
    return life;
  }

  private exit(group: string, row: number, at: number): void {
    if (this.running.has(group)) this.see(group, row, at).hasExited = true;
    this.running.delete(group);
  }

  private followUnit(unit: string, rule: FormatRule, row: number, at: number): void {
    this.tellsOfUnits = true;
    const { startRow = -1, lastRule } = this.units.get(unit) ?? {};
    const wasUp = lastRule?.kind === "start";
    // A second start with no stop between shows a boot that the log does not tell of.
    const isRepeat = wasUp && (rule === STARTING || rule === lastRule);
    if (isRepeat) this.endAll(row, at);
    else if (rule.kind === "exit") this.ends.push({ startRow, row, at });
    const isNew = rule.kind === "start" && (!wasUp || isRepeat);
    this.units.set(unit, { startRow: isNew ? row : startRow, lastRule: rule });
  }

  private endAll(row: number, at: number): void {
    // A host can boot with its clock behind.
    for (const life of this.running.values()) life.to = Math.min(life.to, at);
    this.running.clear();
    this.ends.push({ startRow: -1, row, at });
    this.units.clear();
  }
}
