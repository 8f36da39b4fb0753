import { formatDuration, SECOND } from "../util/duration.js";
import { known, type Measured, type Unknown, unknown } from "../util/measured.js";
import { errorCode } from "./errors.js";

const PING_RETRIES_AFTER = [SECOND / 2, SECOND];

export interface HttpRequest {
  timeoutMs: number;
  /** With a body it is a POST, and otherwise a GET. */
  body?: string;
  headers?: Record<string, string>;
}

type Answer = Measured<null> | (Unknown & { mayPass: true });

/** Calls a URL once. The URL is a secret, and Node's own messages name the host, so a reason holds only a code. */
export function call(url: URL, { timeoutMs, body, headers }: HttpRequest): Promise<Answer> {
  return new Promise((resolve) => {
    const signal = AbortSignal.timeout(timeoutMs);
    const fail = (why: string, mayPass: boolean) => resolve({ ...unknown(why), ...(mayPass && { mayPass }) });
    const onError = (error: unknown) =>
      fail(
        signal.aborted ? `timed out after ${formatDuration(timeoutMs)}` : (errorCode(error) ?? "error"),
        signal.aborted,
      );
    try {
      const client = url.protocol === "https:" ? process.getBuiltinModule("https") : process.getBuiltinModule("http");
      const method = body === undefined ? "GET" : "POST";
      const options = { method, signal, agent: false, headers: { "user-agent": "quietgap", ...headers } };
      const request = client.request(url, options, (response) => {
        const status = response.statusCode ?? 0;
        if (status >= 200 && status < 300) resolve(known(null));
        else fail(`HTTP ${status}`, status >= 500);
        response.destroy();
      });
      request.on("error", onError).end(body);
    } catch (error) {
      onError(error);
    }
  });
}

/**
 * Tells a dead man's switch how a run ended, by Healthchecks' convention: the URL itself, or `/fail` below it.
 * A lost ping is a false alarm, so a timeout or a fault of the server's is tried again.
 */
export async function ping(address: string, outcome: "success" | "fail", timeoutMs: number): Promise<Measured<null>> {
  const url = new URL(address);
  if (outcome === "fail") url.pathname = url.pathname.replace(/\/?$/, "/fail");
  let answer = await call(url, { timeoutMs });
  for (const waitMs of PING_RETRIES_AFTER) {
    if (!("mayPass" in answer)) break;
    await new Promise((due) => setTimeout(due, waitMs));
    answer = await call(url, { timeoutMs });
  }
  return answer;
}
