// The only code here that knows how the two programs lay out their bytes. It decides nothing: a layout that it does
// not know is parsed, and gives the same answer more slowly.
import { OPEN_BRACE, OPEN_BRACKET, QUOTE, seek } from "../scan/ascii.js";
import { Literal } from "../scan/literal.js";
import { StampReader } from "../time/stamp-reader.js";
import type { Glance, Glancer } from "./format.js";

const UUID_LENGTH = 36;
const STAMP_LENGTH = 24;

const TYPE = new Literal('{"type":"');
const PARENT = new Literal('{"parentUuid":');
const MESSAGE = new Literal('"message":{');
const USER = new Literal('{"role":"user"');
const MESSAGE_ID = new Literal('"id":"msg_');
const ASSISTANT = new Literal(',"type":"assistant","uuid":"');
const TIMESTAMP = new Literal('","timestamp":"');
const SIDECHAIN = new Literal('","isSidechain":t');
const ATTACHMENT = new Literal('"attachment":{');
const QUEUED_COMMAND = new Literal('{"type":"queued_command"');
const NOTICE = new Literal("<task-notification>");
const CALL = new Literal('[{"type":"tool_use","id":"');
const NAME = new Literal('","name":"');
/** The tools that start, poll and stop jobs. */
const JOB_TOOLS = ["Agent", 'Task"', "TaskStop", "TaskOutput", "Monitor", "Workflow", "Kill", "BashOutput"].map(
  (name) => new Literal(name),
);
const USUAL_NESTS = ['"data":{', '"error":{', '"hookInfos":[{', '"snapshot":{'].map((key) => new Literal(key));
const UNDATED = ["file-history-", "last-prompt", "ai-title", "mode", "permission-mode"].map(
  (type) => new Literal(type),
);
/** How far into a message its id may lie, and how far from its line's end its type. */
const [LONGEST_HEAD, LONGEST_TAIL] = [160, 2048];

export class ClaudeGlancer implements Glancer {
  at = 0;
  message = 0;
  private readonly stamp = new StampReader();
  /** The lines of a session end alike, so the type is first looked for where it last was. */
  private tail = 0;
  private isSubagent?: boolean;
  /** The last message that called one of the tools for jobs. */
  private messageOfJob?: number;

  glance(block: Buffer, view: DataView, start: number, end: number): Glance {
    if (TYPE.isAt(view, start, end)) {
      if (UNDATED.some((type) => type.isAt(view, start + TYPE.length, end))) return "noise";
      if (NOTICE.find(view, start, Math.min(end, start + 2 * LONGEST_HEAD)) >= 0) return "unusual";
    } else if (!PARENT.isAt(view, start, end)) return "unusual";

    // The first value that nests tells the kind of line, and nothing before it can be a quotation.
    const brace = seek(view, OPEN_BRACE, start + 1, end);
    if (brace === end) return "usual";
    if (!opens(MESSAGE, view, start, brace)) {
      if (opens(ATTACHMENT, view, start, brace)) return QUEUED_COMMAND.isAt(view, brace, end) ? "unusual" : "noise";
      return USUAL_NESTS.some((key) => opens(key, view, start, brace)) ? "usual" : "unusual";
    }
    if (USER.isAt(view, brace, end)) {
      const isNotice = NOTICE.find(view, brace, Math.min(end, brace + LONGEST_HEAD / 2)) >= 0;
      return isNotice || this.message === this.messageOfJob ? "unusual" : "usual";
    }
    if (!this.readId(view, brace, end) || !this.readTime(block, view, brace, end)) return "unusual";
    if (callsJobTool(view, brace, end)) this.messageOfJob = this.message;
    // A subagent that writes in its parent's file closes none of the parent's calls.
    const isSidechain = SIDECHAIN.isAt(view, start + PARENT.length + 1 + UUID_LENGTH, end);
    this.isSubagent ??= isSidechain;
    return isSidechain === this.isSubagent ? "reply" : "usual";
  }

  /** The API's ids begin with `msg_`. Those of the client's own messages, errors among them, do not. */
  private readId(view: DataView, brace: number, end: number): boolean {
    const key = MESSAGE_ID.find(view, brace, Math.min(end, brace + LONGEST_HEAD));
    if (key < 0) return false;
    const idEnd = seek(view, QUOTE, key + MESSAGE_ID.length, end);
    this.message = view.getInt32(idEnd - 4, true) ^ Math.imul(view.getInt32(idEnd - 8, true), 31);
    return true;
  }

  private readTime(block: Buffer, view: DataView, brace: number, end: number): boolean {
    if (end - this.tail <= brace || !ASSISTANT.isAt(view, end - this.tail, end)) {
      const from = Math.max(brace, end - LONGEST_TAIL);
      const found = block.subarray(from, end).lastIndexOf(ASSISTANT.bytes);
      if (found < 0 || block.subarray(from + found, end).includes("isApiErrorMessage")) return false;
      this.tail = end - from - found;
    }
    const key = end - this.tail + ASSISTANT.length + UUID_LENGTH;
    if (!TIMESTAMP.isAt(view, key, end) || this.stamp.iso(view, key + TIMESTAMP.length, end) < 0) return false;
    this.at = this.stamp.at;
    return true;
  }
}

function callsJobTool(view: DataView, brace: number, end: number): boolean {
  const content = seek(view, OPEN_BRACKET, brace, end);
  if (!CALL.isAt(view, content, end)) return false;
  const name = seek(view, QUOTE, content + CALL.length, end) + NAME.length;
  for (const tool of JOB_TOOLS) if (tool.isAt(view, name, end)) return true;
  return false;
}

const opens = (key: Literal, view: DataView, start: number, brace: number) =>
  brace + 1 - key.length > start && key.isAt(view, brace + 1 - key.length, brace + 1);

const STAMP_FIRST = new Literal('{"timestamp":"');
const ITEM = new Literal('"type":"response_item","payload":{');
const EVENT = new Literal('"type":"event_msg","payload":{');
const REPLIES = ['{"type":"reasoning"', '{"type":"message","role":"assistant"'].map((head) => new Literal(head));
const USUAL_EVENTS = ["token_count", "user_message", "item_completed"].map((type) => new Literal(`{"type":"${type}"`));
const IDLE_EVENTS = ["agent_", "exec_command_", "patch_apply_", "mcp_tool_call_", "web_search_"].map(
  (type) => new Literal(`{"type":"${type}`),
);
const IDLE_RECORDS = ["turn_context", "compacted", "world_state"].map(
  (type) => new Literal(`"type":"${type}","payload":{`),
);

export class CodexGlancer implements Glancer {
  at = 0;
  message = 0;
  private readonly stamp = new StampReader();

  glance(_block: Buffer, view: DataView, start: number, end: number): Glance {
    if (!STAMP_FIRST.isAt(view, start, end)) return "unusual";
    const brace = seek(view, OPEN_BRACE, Math.min(end, start + STAMP_FIRST.length + STAMP_LENGTH), end);
    const begins = (head: Literal) => head.isAt(view, brace, end);
    if (opens(EVENT, view, start, brace))
      return USUAL_EVENTS.some(begins) ? "usual" : IDLE_EVENTS.some(begins) ? "noise" : "unusual";
    if (!opens(ITEM, view, start, brace))
      return IDLE_RECORDS.some((key) => opens(key, view, start, brace)) ? "noise" : "unusual";
    if (!REPLIES.some(begins) || this.stamp.iso(view, start + STAMP_FIRST.length, end) < 0) return "usual";
    this.at = this.stamp.at;
    this.message++;
    return "reply";
  }
}
