import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";

const OWN = ["--bridge", "true", "--sessions", "echo w1"];
const URL = "http://127.0.0.1:1/s3cret";

async function init(flags, box = sandbox(), options = {}) {
  const result = await box.run(["init", ...OWN, ...flags], options);
  return { ...result, written: result.code === 0 && JSON.parse(box.read(".config/quietgap/config.json")) };
}

test.each([[[]], [["--json"]]])("init %j writes the URLs, and shows neither", async (form) => {
  const flags = ["--notify", URL, "--notify-after", "1m", "--min-silence", "5m", "--ping", URL];
  const { stdout, written } = await init([...form, ...flags, "--restart", '["pm2","restart","{session}"]']);
  expect(written).toMatchObject({ minSilence: "5m", ping: URL, restart: ["pm2", "restart", "{session}"] });
  expect(written.notify).toEqual({ url: URL, after: "1m" });
  expect(stdout).not.toContain("s3cret");
});

test("an ntfy server gets text, and a notify with no count is warned of", async () => {
  const { written, stdout } = await init(["--notify", "https://ntfy.example.com/agents"]);
  expect(written.notify.format).toBe("text");
  expect(stdout).toContain("no message is sent for agents that hang");
});

test("--open takes a list by its ending, and anything else as a command", async () => {
  const box = sandbox();
  box.write("my tasks.md", "- [x] a\n");
  const open = async (value) => (await init(["--force", "--open", value], box)).written.open;
  expect(await open("TODO.md")).toEqual({ file: box.path("TODO.md") });
  expect(await open("my tasks.md")).toEqual({ file: box.path("my tasks.md") });
  expect(await open("wc -l < TODO.md")).toEqual({ run: "wc -l < TODO.md", read: "number" });
  expect((await init(["--force", "--open", "my tasks.md"], box)).stdout).toContain("no unticked box");
});

test.each([
  ["5m", "quietgap cron install"],
  ["30s", "quietgap heartbeat --every 30s"],
  ["7m", "quietgap heartbeat --every 7m"],
])("at a cadence of %s, the next command is %s", async (every, next) => {
  expect((await init(["--every", every])).stdout.trimEnd().split("run: ").at(-1)).toBe(next);
});

test.each([
  [["--notify", "s3cret"], /notify\.url/],
  [["--notify-after", "1m"], /need --notify/],
  [["--socket", "fleet"], /--socket belongs to --source tmux/],
  [["--dir", "x"], /takes no --dir/],
  [["--restart", "pm2 restart {session}"], /placeholders/],
])("init %j is refused", async (flags, message) => {
  expect(await init(flags)).toMatchObject({ code: 64, stderr: expect.stringMatching(message) });
});
