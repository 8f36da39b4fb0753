import type { JobStatus, Point } from "../../model/transcript.js";
import { troubleOf } from "./claude-errors.js";
import { type Fields, fieldsOf, httpStatusOf, idOf, listOf, textOf } from "./fields.js";
import type { RecordReader, TranscriptFormat } from "./format.js";
import { ClaudeGlancer } from "./glancers.js";
import type { Story } from "./story.js";

const ASKING_TOOLS = ["AskUserQuestion", "ExitPlanMode"];
/** What a person does in the terminal without a word to the model. */
const LOCAL_COMMAND = /^\s*<(?:command-name|local-command-|bash-(?:input|std))/;
const JOB_ENDS: JobStatus[] = ["completed", "failed", "killed", "stopped"];

const SIGNS = [
  /"isSidechain": ?(?:true|false)|"(?:leafUuid|parentUuid)": ?["n]|"isApiErrorMessage":/,
  /"type": ?"(?:file-history-snapshot|queue-operation|permission-mode|last-prompt|ai-title)"/,
  /^\{"type": ?"(?:user|assistant)".*"(?:sessionId|role)":/,
];

/** Claude Code's sessions, and their subagents. */
export const claudeTranscript: TranscriptFormat = {
  name: "claude-transcript",
  signature: new RegExp(SIGNS.map(({ source }) => source).join("|")),
  // Any command can become a job, and only `backgroundTaskId`, deep in its result, says so.
  markers: ['TaskId"'],
  jobMarkers: [],
  glancer: () => new ClaudeGlancer(),
  reader: (story, zone) => new ClaudeReader(story, zone),
};

class ClaudeReader implements RecordReader {
  readonly wantsEveryLine = false;
  /** Whether the file is a subagent's own. In other files, a subagent's lines show only that work goes on. */
  private isSubagent?: boolean;

  constructor(
    private readonly story: Story,
    private readonly zone: string,
  ) {}

  read(record: Fields, { at, line }: Point): void {
    const { story } = this;
    const { type, isSidechain } = record;
    const point = { at, line, id: idOf(record.uuid) };
    if (type === "user" || type === "assistant") this.identify(record, isSidechain === true);
    this.readJob(fieldsOf(record.toolUseResult), point);
    if (isSidechain === true && !this.isSubagent) story.progress(point);
    else if (type === "assistant") this.readAssistant(record, point);
    else if (type === "user") this.readUser(record, point);
    else if (type === "system") this.readSystem(record, point);
    else if (type === "progress" && fieldsOf(record.data).type !== "hook_progress") story.progress(point);
    else if (type === "queue-operation") this.readNotice(textOf(record.content), point);
    else if (type === "attachment") this.readNotice(textOf(fieldsOf(record.attachment).prompt), point);
  }

  private identify({ sessionId, agentId, cwd }: Fields, isSidechain: boolean): void {
    const { story } = this;
    this.isSubagent ??= isSidechain;
    // The first folder is the project's: later ones lie inside it. The last id is the file's: a fork's first are copied.
    story.cwd ??= textOf(cwd) || undefined;
    if (this.isSubagent) story.parent = idOf(sessionId) ?? story.parent;
    story.session = idOf(this.isSubagent ? agentId : sessionId) ?? story.session;
  }

  private readAssistant(record: Fields, point: Point): void {
    const { id, model, content, stop_reason: reason } = fieldsOf(record.message);
    if (record.isApiErrorMessage === true) {
      this.story.fail(point, troubleOf(record, textIn(content), point.at, this.zone));
      return;
    }
    // Such as "No response requested.", which is dated when a session is resumed.
    if (model === "<synthetic>") return;
    const blocks = listOf(content);
    const calls = blocks
      .filter(({ type }) => type === "tool_use")
      .map((call) => ({ id: textOf(call.id), asksPerson: ASKING_TOOLS.includes(textOf(call.name)) }));
    const isText = typeof content === "string" || blocks.at(-1)?.type === "text";
    const endsTurn = !isText || reason === "tool_use" ? undefined : reason === "end_turn" ? "yes" : "maybe";
    this.story.reply(point, { message: textOf(id), calls, endsTurn });
  }

  private readUser(record: Fields, point: Point): void {
    const { story } = this;
    const { content } = fieldsOf(record.message);
    const blocks = listOf(content);
    const text = textIn(content);
    const answered = blocks.filter(({ type }) => type === "tool_result").map((block) => textOf(block.tool_use_id));
    if (answered.length > 0) story.result(point, answered);
    this.readNotice(text, point);
    const isAside = record.isMeta === true && fieldsOf(record.origin).kind !== "auto-continuation";
    if (isInterruption(content)) story.endTurn(point, "interrupted");
    else if (answered.length === 0 && !isAside && record.isCompactSummary !== true && !LOCAL_COMMAND.test(text))
      story.prompt(point);
  }

  private readSystem({ subtype, error }: Fields, point: Point): void {
    if (subtype === "api_error") this.story.retry(point, httpStatusOf(fieldsOf(error).status));
    else if (subtype === "turn_duration" || subtype === "stop_hook_summary") this.story.confirmEnd();
  }

  private readJob(result: Fields, point: Point): void {
    const { backgroundTaskId, status, agentId, taskId, task_id, shell_id } = result;
    // The list of things to do has a `taskId` too, which is a number.
    const monitor = /^\d+$/.test(textOf(taskId)) ? undefined : taskId;
    const started = idOf(backgroundTaskId ?? (status === "async_launched" ? (agentId ?? monitor) : monitor));
    if (started) this.story.startJob(started, point);
    const cancelled = idOf(task_id ?? shell_id);
    if (cancelled) this.story.endJob(cancelled, point, "cancelled");
    const polled = fieldsOf(result.task);
    this.endJob(polled.task_id ?? result.shellId, polled.status ?? status, point);
  }

  private readNotice(text: string, point: Point): void {
    if (!text.startsWith("<task-notification>")) return;
    const [id, status] = [/<task-id>(.*?)<\/task-id>/, /<status>(\w+)<\/status>/].map((tag) => tag.exec(text)?.[1]);
    this.endJob(id, status, point);
  }

  private endJob(id: unknown, status: unknown, point: Point): void {
    const [job, end] = [idOf(id), JOB_ENDS.find((known) => known === status)];
    if (job && end) this.story.endJob(job, point, end);
  }
}

/** A message's own text, without what its tool results quote. */
function textIn(content: unknown): string {
  if (typeof content === "string") return content;
  return listOf(content)
    .flatMap(({ type, text }) => (type === "text" ? textOf(text) : []))
    .join("\n");
}

const isInterruption = (content: unknown) =>
  [content, ...listOf(content).map(({ text }) => text)].some((text) =>
    textOf(text).startsWith("[Request interrupted by user"),
  );
