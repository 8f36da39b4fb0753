import type { Input } from "../../model/report.js";
import { Failure } from "../../util/failure.js";
import type { Notes } from "./notes.js";

const MOST_TOLD = 5;

/** A file as the user gave it, or as it was found. */
export interface Named {
  name: string;
  /** False for a file found in a folder or beside a journal, which is left out if it cannot be understood. */
  named: boolean;
}

/** The files that give no records. One that the user named is a failure, unless it is empty. */
export class LeftOut {
  readonly empty: string[] = [];
  /** Those that may hold records. What they held is as unknown as the rest of a file that is cut short. */
  readonly lost: Input[] = [];
  private readonly reasons: string[] = [];

  constructor(private readonly notes: Notes) {}

  addEmpty({ name }: Named): void {
    this.empty.push(name);
    this.addNoLog({ name, named: false }, "it is empty");
  }

  addNoLog({ name, named }: Named, why: string): void {
    const reason = `nothing recognisable in ${name}: ${why}`;
    if (named) throw new Failure("unreadable", reason);
    this.reasons.push(reason);
    this.notes.add("left out", `Left out ${name}: ${why}.`);
  }

  /** The advice after a semicolon goes only into the note. */
  addLost(file: Named, why: string): void {
    this.addNoLog(file, why);
    const [damage] = why.split("; ");
    this.lost.push({ file: file.name, format: "unknown", lines: 0, skipped: 0, skippedAt: [], rules: {}, damage });
  }

  /** For when no file is left. */
  asFailure(): Failure {
    return new Failure("unreadable", this.reasons.slice(0, MOST_TOLD).join("\n") || "there is no file to read");
  }
}
