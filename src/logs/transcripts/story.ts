import { CAUSES, type Cause } from "../../model/causes.js";
import type { BackgroundJob, Halt, JobStatus, Point, Stint } from "../../model/transcript.js";

export type Trouble = Pick<Halt, "cause" | "detail" | "resetAt">;

export interface Reply {
  /** Lines of one message share this. */
  message?: string;
  calls?: { id: string; asksPerson: boolean }[];
  /** `maybe`: it is text, and the line does not say whether the turn goes on. */
  endsTurn?: "yes" | "maybe";
}

const haltAt = (at: number, { line, id }: Point, cause: Cause): Halt => ({ at, line, id, cause });

/** Folds what one agent did, whichever program wrote it down, into stints of work and the halts between them. */
export class Story {
  session?: string;
  parent?: string;
  cwd?: string;
  readonly jobs = new Map<string, BackgroundJob>();
  private readonly stints: Stint[] = [];
  private start?: Point;
  /** The halt that it would be, if nothing followed. */
  private standing?: Halt;
  /** It is `finished` only because the last thing said was text. */
  private isInferred = false;
  /** Lasts until a reply, however often it is tried again. */
  private failure?: { halt: Halt; lastPrompt?: Point };
  /** The stint holds a reply, or a tool's result. */
  private hasWork = false;
  private message?: string;
  /** Unanswered calls, and whether each asks a person. */
  private readonly calls = new Map<string, boolean>();
  /** A result can stand before its call. */
  private readonly answered = new Set<string>();

  constructor(private readonly minSilenceMs: number) {}

  prompt(point: Point): void {
    this.calls.clear();
    if (this.failure) this.failure.lastPrompt = point;
    else this.step(point, "no-reply");
  }

  reply(point: Point, { message, calls = [], endsTurn }: Reply): void {
    this.recover(point);
    if (this.standing && this.isInferred) this.standing.cause = "no-reply";
    if (message !== this.message) this.calls.clear();
    this.message = message;
    for (const { id, asksPerson } of calls) if (!this.answered.delete(id)) this.calls.set(id, asksPerson);
    const waiting = this.waitingOn();
    this.step(point, waiting ?? (endsTurn ? "finished" : "no-reply"), !waiting && endsTurn === "maybe");
    this.hasWork = true;
  }

  result(point: Point, calls: string[]): void {
    for (const id of calls) if (!this.calls.delete(id)) this.answered.add(id);
    if (this.failure || this.standing?.cause === "interrupted") return;
    this.step(point, this.waitingOn() ?? "no-reply");
    this.hasWork = true;
  }

  /** A tool or a subagent shows that it is at work. */
  progress(point: Point): void {
    const { standing } = this;
    if (this.failure || point.at <= (standing?.at ?? 0)) return;
    if (!standing) this.step(point, "tool-pending");
    else {
      this.endStintIfSilent(point);
      this.standing = { ...standing, at: point.at, id: point.id };
    }
  }

  /** A request failed, and the client will send it again. */
  retry(point: Point, detail?: string): void {
    if (this.failure || this.standing?.retrying || this.standing?.cause === "finished" || this.calls.size > 0) return;
    Object.assign(this.step(point, "api-error"), { detail, retrying: true });
  }

  fail(point: Point, trouble: Trouble): void {
    this.calls.clear();
    if (!this.failure) {
      // Retries that end in an error are one stop with it, and are worth counting only if they went on for long.
      const { standing } = this;
      const wasLong = standing?.retrying && point.at - standing.at >= this.minSilenceMs;
      const first = wasLong ? { ...standing, retrying: undefined } : this.step(point, trouble.cause);
      this.failure = { halt: first };
    }
    const { halt } = this.failure;
    this.failure.lastPrompt = undefined;
    if (CAUSES[trouble.cause].precedence < CAUSES[halt.cause].precedence) return;
    const resetAt = trouble.resetAt ?? (trouble.cause === halt.cause ? halt.resetAt : undefined);
    Object.assign(halt, { cause: trouble.cause, detail: trouble.detail, resetAt });
  }

  /** The line says how the turn ended. */
  endTurn(point: Point, cause: Cause): void {
    this.calls.clear();
    if (!this.failure) this.step(point, cause);
  }

  /** Bookkeeping shows that the turn is over. It follows errors too, and is no work. */
  confirmEnd(): void {
    const { standing } = this;
    if (!this.failure && standing?.cause === "no-reply") standing.cause = "finished";
    this.isInferred = false;
  }

  /** Lines were passed over, up to a reply: work went on with no silence or failure. */
  passTo(point: Point): void {
    this.calls.clear();
    this.isInferred = false;
    this.standing = haltAt(Math.max(point.at, this.standing?.at ?? 0), point, "no-reply");
  }

  startJob(id: string, start: Point): void {
    const job = this.jobs.get(id);
    // Ids such as `bash_1` come round again, and a job's end can be written just before its start.
    if (job?.start && job.end) this.jobs.set(`${id} ${job.start.line}`, job);
    this.jobs.set(id, job?.start && job.end ? { id, start } : { id, start, ...job });
  }

  /** The notice recurs, so the first counts. */
  endJob(id: string, point: Point, status: JobStatus): void {
    const job = this.jobs.get(id);
    // An agent's own order to stop can be written after the notice that it brought about.
    if (!job?.end || (status === "cancelled" && job.end.status === "killed"))
      this.jobs.set(id, { id, ...job, end: { ...point, status } });
  }

  finish(): Stint[] {
    this.endStint(this.failure?.halt ?? this.standing);
    return this.stints;
  }

  private waitingOn(): Cause | undefined {
    if (this.calls.size === 0) return undefined;
    return [...this.calls.values()].includes(true) ? "question" : "tool-pending";
  }

  private recover(reply: Point): void {
    if (!this.failure) return;
    const { halt, lastPrompt = reply } = this.failure;
    this.failure = undefined;
    this.endStint(halt);
    this.step({ ...lastPrompt, at: Math.max(lastPrompt.at, halt.at) }, "no-reply");
  }

  private step(point: Point, cause: Cause, isInferred = false): Halt {
    this.endStintIfSilent(point);
    // Time steps back in a transcript, and never in a story.
    const at = Math.max(point.at, this.standing?.at ?? 0);
    this.start ??= point;
    this.standing = haltAt(at, point, cause);
    this.isInferred = isInferred;
    return this.standing;
  }

  private endStintIfSilent(next: Point): void {
    if (!this.standing || next.at - this.standing.at < this.minSilenceMs) return;
    this.endStint(this.standing);
    this.start = next;
  }

  private endStint(halt: Halt | undefined): void {
    if (this.start && halt) this.stints.push({ start: this.start, halt, isFruitless: !this.hasWork });
    this.start = this.standing = undefined;
    this.hasWork = false;
  }
}
