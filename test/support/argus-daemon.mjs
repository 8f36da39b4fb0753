import { mkdirSync } from "node:fs";
import { createServer } from "node:net";
import { onTestFinished } from "vitest";

export const argusSession = (TaskID, fields) => ({ TaskID, Alive: true, Idle: false, PID: 51990, ...fields });

/**
 * A stand-in that speaks argus's documented protocol on ~/.argus/NAME.
 * `answer(request, client)` may replace a reply: it returns text to send, or null to send nothing.
 */
export async function argusDaemon(box, { name = "daemon.sock", sessions = [], answer } = {}) {
  const methods = [];
  const results = { "Daemon.Ping": { OK: true }, "Daemon.ListSessions": { Sessions: sessions } };
  const server = createServer((client) => {
    let received = "";
    client.on("error", () => {});
    client.on("data", (chunk) => {
      received += chunk;
      if (!received.startsWith("R")) return void client.destroy();
      const lines = received.slice(1).split("\n");
      received = `R${lines.pop()}`;
      for (const request of lines.map((line) => JSON.parse(line))) {
        methods.push(request.method);
        const replaced = answer?.(request, client);
        const reply = `${JSON.stringify({ id: request.id, result: results[request.method], error: null })}\n`;
        if (replaced !== null) client.write(replaced ?? reply);
      }
    });
  });
  mkdirSync(box.path(".argus"), { recursive: true });
  await new Promise((listening) => server.listen(box.path(".argus", name), listening));
  onTestFinished(() => void server.close());
  return { methods };
}
