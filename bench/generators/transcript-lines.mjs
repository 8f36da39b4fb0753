// Synthetic transcripts, laid out as Claude Code 2.1 and Codex write them. `say(length)` gives every free text.
import { iso } from "./log-file.mjs";

/** Each method takes an instant, writes a line or a few, and returns the number of the one that matters. */
export function claudeLines(write, { session, cwd = "/home/ada/app", agent, say = () => "synthetic", lines = 0 }) {
  let count = lines;
  let parentUuid = null;
  const gitBranch = say(12);
  const prefix = (agent ?? session)
    .replace(/[^\da-f]/g, "0")
    .padEnd(8, "0")
    .slice(0, 8);
  const serial = () => String(count + 1).padStart(12, "0");
  const put = (record) => {
    write(JSON.stringify(record));
    return ++count;
  };
  /** `place` puts the line's id and time among its own fields. */
  const chained = (at, place) => {
    const uuid = `${prefix}-0000-4000-8000-${serial()}`;
    const head = { parentUuid, isSidechain: agent !== undefined, ...(agent && { agentId: agent }) };
    parentUuid = uuid;
    const tail = { userType: "external", entrypoint: "cli", cwd, sessionId: session, version: "2.1.200" };
    return put({ ...head, ...place({ uuid, timestamp: iso(at) }), ...tail, gitBranch });
  };
  const user = (at, content, more) =>
    chained(at, (stamp) => ({ type: "user", message: { role: "user", content }, ...stamp, ...more }));
  const system = (at, subtype, more) => chained(at, (stamp) => ({ type: "system", subtype, ...more, ...stamp }));
  const usage = {
    input_tokens: 6,
    cache_creation_input_tokens: 871,
    cache_read_input_tokens: 46742,
    output_tokens: 232,
  };
  const cache_creation = { ephemeral_1h_input_tokens: 871, ephemeral_5m_input_tokens: 0 };
  const tiers = { server_tool_use: { web_search_requests: 0, web_fetch_requests: 0 }, service_tier: "standard" };

  function reply(at, blocks, stop_reason, key = `${prefix}${serial()}`) {
    const head = { model: "claude-sonnet-4-5", id: `msg_01${key}`, type: "message", role: "assistant" };
    const rest = { stop_reason, stop_sequence: null, usage: { ...usage, ...tiers, cache_creation } };
    for (const block of blocks) {
      const message = { ...head, content: [block], ...rest };
      chained(at, (stamp) => ({ message, requestId: `req_01${key}`, type: "assistant", ...stamp }));
    }
    return count;
  }
  const synthetic = (at, text, more) => {
    const message = { id: `${prefix}-1111-4000-8000-${serial()}`, model: "<synthetic>", role: "assistant" };
    Object.assign(message, { stop_reason: "stop_sequence", content: [{ type: "text", text }] });
    return chained(at, (stamp) => ({ type: "assistant", ...stamp, message, ...more }));
  };

  let lastCall;
  const result = (at, { call = lastCall, length = 40, text = say(length), details = { stdout: text } } = {}) =>
    user(at, [{ tool_use_id: call, type: "tool_result", content: text }], { toolUseResult: details });
  const call = (at, name = "Bash", { id = `toolu_${prefix}${serial()}`, length = 30, message, thinks } = {}) => {
    lastCall = id;
    const thought = thinks ? [{ type: "thinking", thinking: say(thinks), signature: say(20) }] : [];
    return reply(
      at,
      [...thought, { type: "tool_use", id, name, input: { command: say(length) } }],
      "tool_use",
      message,
    );
  };
  return {
    ...{ put, user, system, reply, synthetic, call, result },
    prompt: (at, more) => user(at, say(60), more),
    finish(at) {
      const line = reply(at, [{ type: "text", text: say(300) }], "end_turn");
      system(at + 5, "turn_duration", { durationMs: 1000 });
      put({ type: "last-prompt", lastPrompt: say(60), sessionId: session });
      put({ type: "ai-title", aiTitle: say(30), sessionId: session });
      return line;
    },
    fail: (at, error, text, more) => synthetic(at, text, { error, isApiErrorMessage: true, ...more }),
    retry: (at, status) => system(at, "api_error", { error: { status, message: say(40) }, retryAttempt: 1 }),
    interrupt: (at) => user(at, [{ type: "text", text: "[Request interrupted by user]" }]),
    attach: (at, length) =>
      chained(at, (stamp) => ({
        attachment: { type: "hook_success", stdout: say(length) },
        type: "attachment",
        ...stamp,
      })),
    progress: (at, type = "bash_progress") =>
      chained(at, (stamp) => ({ type: "progress", data: { type, output: say(200) }, ...stamp })),
    startJob(at, job) {
      call(at - 50);
      return result(at, { details: { stdout: "", backgroundTaskId: job } });
    },
    endJob(at, job, status) {
      const fields = `<task-id>${job}</task-id>\n<status>${status}</status>\n<summary>${say(40)}</summary>`;
      const content = `<task-notification>\n${fields}\n</task-notification>`;
      return put({ type: "queue-operation", operation: "enqueue", timestamp: iso(at), sessionId: session, content });
    },
  };
}

/** The same for Codex. */
export function codexLines(write, { session, cwd = "/home/ada/app", say = () => "synthetic" }) {
  let count = 0;
  let lastCall;
  const put = (at, type, payload) => {
    write(JSON.stringify({ timestamp: iso(at), type, payload }));
    return ++count;
  };
  const event = (at, type, more) => put(at, "event_msg", { type, ...more });
  const item = (at, type, more) => put(at, "response_item", { type, ...more });
  const message = (at, role, more) =>
    item(at, "message", { role, content: [{ type: "text", text: say(200) }], ...more });
  return {
    ...{ put, event, item, message },
    open: (at, more) =>
      put(at, "session_meta", { id: session, cwd, source: "cli", base_instructions: { text: say(2000) }, ...more }),
    prompt(at, more) {
      const line = event(at, "task_started", more);
      message(at, "user");
      event(at, "user_message", { message: say(60) });
      return line;
    },
    call(at, name = "exec_command", { length = 30, input = JSON.stringify({ cmd: say(length) }) } = {}) {
      item(at, "reasoning", { summary: [], encrypted_content: say(300) });
      lastCall = `call_${count}`;
      return item(at, "function_call", { name, arguments: input, call_id: lastCall });
    },
    result: (at, { length = 40, header = "Process exited with code 0" } = {}) =>
      item(at, "function_call_output", { call_id: lastCall, output: `${header}\nOutput:\n${say(length)}` }),
    limits: (at, primary, secondary = null) => event(at, "token_count", { rate_limits: { primary, secondary } }),
    finish(at) {
      message(at, "assistant", { phase: "final_answer" });
      return event(at, "task_complete", { last_agent_message: say(200) });
    },
    fail: (at, codex_error_info) =>
      event(at, "task_complete", { last_agent_message: null, error: { message: say(80), codex_error_info } }),
    interrupt: (at) => event(at, "turn_aborted", { reason: "interrupted" }),
  };
}
