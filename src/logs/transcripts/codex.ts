import type { Cause } from "../../model/causes.js";
import type { Point } from "../../model/transcript.js";
import { SECOND } from "../../util/duration.js";
import { epochOf, type Fields, fieldsOf, httpStatusOf, idOf, textOf } from "./fields.js";
import type { RecordReader, TranscriptFormat } from "./format.js";
import { CodexGlancer } from "./glancers.js";
import type { Story, Trouble } from "./story.js";

const ERRORS = new Map<unknown, Cause>([
  ["usage_limit_exceeded", "usage-limit"],
  ["unauthorized", "login"],
  ["context_window_exceeded", "context-full"],
]);
/** Ids of version 7 sort by their time. */
const TIMED_ID = /^[\da-f]{8}-[\da-f]{4}-7/;
/** A fork writes its parent's history in one go. */
const LONGEST_STEP_OF_A_COPY = SECOND;

/** Codex's rollouts. */
export const codexTranscript: TranscriptFormat = {
  name: "codex-transcript",
  signature: /"type": ?"(?:session_meta|response_item|event_msg|turn_context)"(?:, ?"payload": ?\{|\}\s*$)/m,
  // Of "Process running with session ID 7".
  markers: ["ID "],
  jobMarkers: ['write_stdin","', '"type":"exec_command_end"'],
  glancer: () => new CodexGlancer(),
  reader: (story) => new CodexReader(story),
};

class CodexReader implements RecordReader {
  /** While a fork's copy of its parent's history lasts: the time of its last line. */
  private copiedAt?: number;
  private marksTurns = false;
  /** The model has yet to answer a person's words or a tool's result. */
  private owesReply = false;
  private message = 0;
  private resetAt?: number;
  /** The job that each unanswered `write_stdin` asks about. */
  private readonly polls = new Map<string, string>();

  constructor(private readonly story: Story) {}

  get wantsEveryLine(): boolean {
    return this.copiedAt !== undefined || this.polls.size > 0;
  }

  read(record: Fields, point: Point): void {
    const payload = fieldsOf(record.payload);
    if (record.type === "session_meta") this.identify(payload, point);
    else if (this.isCopied(payload, point)) return;
    else if (record.type === "event_msg") this.readEvent(payload, point);
    else if (record.type === "response_item") this.readItem(payload, point);
  }

  private identify({ id, cwd, source, forked_from_id }: Fields, { at }: Point): void {
    const { story } = this;
    if (story.session !== undefined) return;
    story.session = idOf(id);
    story.cwd = textOf(cwd) || undefined;
    story.parent = idOf(fieldsOf(fieldsOf(fieldsOf(source).subagent).thread_spawn).parent_thread_id);
    if (forked_from_id) this.copiedAt = at;
  }

  private isCopied({ type, turn_id }: Fields, { at }: Point): boolean {
    if (this.copiedAt === undefined) return false;
    const turn = type === "task_started" ? textOf(turn_id) : "";
    const isOwnTurn = TIMED_ID.test(turn) && turn.slice(0, 13) >= (this.story.session ?? "").slice(0, 13);
    this.copiedAt = isOwnTurn || at - this.copiedAt > LONGEST_STEP_OF_A_COPY ? undefined : at;
    return this.copiedAt !== undefined;
  }

  private readEvent(payload: Fields, point: Point): void {
    const { story } = this;
    const { type } = payload;
    if (type === "task_started") {
      this.marksTurns = true;
      this.owesReply = false;
      story.prompt(point);
    } else if (type === "user_message" || fieldsOf(payload.item).type === "UserMessage") {
      this.owesReply = true;
      if (!this.marksTurns) story.prompt(point);
    } else if (type === "token_count") this.readLimits(fieldsOf(payload.rate_limits), point);
    else if (type === "exec_command_end") this.endJob(textOf(payload.process_id), payload.exit_code, point);
    else if (type === "error") story.fail(point, this.troubleOf(payload, point));
    else if (type === "turn_aborted" || type === "task_complete") {
      this.polls.clear();
      for (const job of story.jobs.values()) job.watchedUntil ??= point.at;
      if (payload.error) story.fail(point, this.troubleOf(fieldsOf(payload.error), point));
      else if (type === "turn_aborted") story.endTurn(point, "interrupted");
      // Older releases write no error, and such a turn is all that shows of one.
      else story.endTurn(point, this.owesReply && !payload.last_agent_message ? "no-reply" : "finished");
    }
  }

  private readItem(item: Fields, point: Point): void {
    const { type, role, phase, name } = item;
    const id = textOf(item.call_id);
    if (textOf(type).endsWith("_call_output")) {
      this.owesReply = true;
      this.story.result(point, [id]);
      this.readJob(id, textOf(item.output), point);
      return;
    }
    const isMessage = type === "message" && role === "assistant";
    if (!isMessage && type !== "reasoning" && !textOf(type).endsWith("_call")) return;
    this.owesReply = false;
    if (isMessage || type === "reasoning") this.message++;
    const isCall = type === "function_call" || type === "custom_tool_call";
    const calls = isCall ? [{ id, asksPerson: name === "request_user_input" }] : [];
    const endsTurn = !isMessage || phase === "commentary" ? undefined : phase === "final_answer" ? "yes" : "maybe";
    this.story.reply(point, { message: String(this.message), calls, endsTurn });
    const [, job] = (name === "write_stdin" && /"session_id": ?(\d{1,12})/.exec(textOf(item.arguments))) || [];
    if (job) this.polls.set(id, job);
  }

  private readJob(call: string, output: string, point: Point): void {
    const polled = this.polls.get(call);
    this.polls.delete(call);
    // What follows the header is the command's own output, which can quote anything.
    const [header = ""] = output.split("\nOutput:", 1);
    const [, running, code] =
      /^Process (?:running with session ID (\d{1,12})|exited with code (-?\d+))$/m.exec(header) ?? [];
    if (running && !polled) this.story.startJob(running, point);
    if (code && polled) this.endJob(polled, Number(code), point);
  }

  private endJob(id: string, code: unknown, point: Point): void {
    if (this.story.jobs.has(id)) this.story.endJob(id, point, code === 0 ? "completed" : "failed");
  }

  /** The count beside an error can lack the windows, so the last that has any is kept. */
  private readLimits({ primary, secondary }: Fields, { at }: Point): void {
    if (!primary && !secondary) return;
    const resets = [primary, secondary]
      .map(fieldsOf)
      .filter(({ used_percent }) => Number(used_percent) >= 100)
      .flatMap(
        ({ resets_at, resets_in_seconds }) => epochOf(resets_at ?? at / SECOND + Number(resets_in_seconds)) ?? [],
      );
    this.resetAt = resets.length > 0 ? Math.max(...resets) : undefined;
  }

  private troubleOf({ codex_error_info: info }: Fields, { at }: Point): Trouble {
    const status = fieldsOf(Object.values(fieldsOf(info))[0]).http_status_code;
    const cause = ERRORS.get(info) ?? (status === 401 ? "login" : "api-error");
    if (cause === "usage-limit")
      return { cause, resetAt: this.resetAt && this.resetAt > at ? this.resetAt : undefined };
    return { cause, detail: cause === "api-error" ? httpStatusOf(status) : undefined };
  }
}
