import { formatDuration } from "../util/duration.js";
import { known, type Measured, unknown } from "../util/measured.js";
import { errorCode } from "./errors.js";

/**
 * Tells a dead man's switch how a run ended, by Healthchecks' convention: the URL itself, or `/fail` below it.
 * The URL is a secret, and Node's own messages name the host, so a reason holds no more than a code.
 */
export function ping(address: string, outcome: "success" | "fail", timeoutMs: number): Promise<Measured<null>> {
  return new Promise((resolve) => {
    const signal = AbortSignal.timeout(timeoutMs);
    const failed = (error: unknown) =>
      resolve(unknown(signal.aborted ? `timed out after ${formatDuration(timeoutMs)}` : (errorCode(error) ?? "error")));
    try {
      const url = new URL(address);
      if (outcome === "fail") url.pathname = url.pathname.replace(/\/?$/, "/fail");
      const { get } = url.protocol === "https:" ? process.getBuiltinModule("https") : process.getBuiltinModule("http");
      get(url, { signal, agent: false, headers: { "user-agent": "quietgap" } }, (response) => {
        const status = response.statusCode ?? 0;
        resolve(status >= 200 && status < 300 ? known(null) : unknown(`HTTP ${status}`));
        response.destroy();
      }).on("error", failed);
    } catch (error) {
      failed(error);
    }
  });
}
