import type { Config, Recipient } from "../../model/config.js";
import { type Message, messageBody } from "../../report/message.js";
import { appendAction } from "../../store/actions.js";
import { hostName } from "../../store/host.js";
import { call } from "../../system/http.js";
import { describeExit, runProbe } from "../../system/probe.js";
import { Failure } from "../../util/failure.js";
import { known, type Measured, unknown } from "../../util/measured.js";

const HEADERS = {
  text: { "content-type": "text/plain; charset=utf-8" },
  // ntfy would show the whole JSON. These two have it show the sentence, and mean nothing to others.
  json: { "content-type": "application/json", "x-template": "yes", "x-message": "{{.text}}" },
};

/** Hands a message over, within the config's timeout. A reason holds neither the URL nor the command's output. */
export async function send(
  message: Message,
  { url, run = [], format }: Recipient,
  config: Config,
): Promise<Measured<null>> {
  const { timeoutMs, cwd } = config;
  const body = messageBody(message, format);
  if (url) return call(new URL(url), { timeoutMs, body, headers: HEADERS[format] });
  const result = await runProbe(run, { timeoutMs, cwd, input: `${body}\n`, ignoreOutput: true });
  if (!result.known) return result;
  return result.value.code === 0 ? known(null) : unknown(`the command ${describeExit(result.value.code)}`);
}

/** Sends a trial message, even during a pause. It has no bearing on later ones. */
export async function sendTest(config: Config): Promise<Measured<null>> {
  if (!config.notify) {
    throw new Failure("usage", 'nobody is to be told: set "notify" in the config, or run `quietgap init --notify URL`');
  }
  const says = "This is a test of quietgap. A message will come here when the fleet stops, and when it is back.";
  const message: Message = { event: "test", host: hostName(config), fleet: config.fleet, says, gap: null };
  const sent = await send(message, config.notify, config);
  if (sent.known) appendAction(config, { action: "notify", event: "test" });
  return sent;
}
