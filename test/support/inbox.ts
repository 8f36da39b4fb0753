import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A webhook on loopback. It keeps the messages that it takes, and answers with `status`, or never if that is null. */
export async function inbox() {
  const box = { url: "", status: 200, attempts: 0, messages: [], events: () => box.messages.map(({ event }) => event) };
  const server = createServer(async (request, response) => {
    const [body, type] = [await text(request), request.headers["content-type"]];
    box.attempts += 1;
    if (box.status === null) return;
    if (box.status < 300)
      box.messages.push({ method: request.method, type, body, ...(type === "application/json" && JSON.parse(body)) });
    response.writeHead(box.status).end();
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => void server.close().closeAllConnections());
  box.url = `http://127.0.0.1:${server.address().port}/hook/s3cret`;
  return box;
}
