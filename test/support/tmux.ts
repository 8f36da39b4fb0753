import { execFileSync } from "node:child_process";
import { onTestFinished } from "vitest";
import { agentProgram } from "./agent.mjs";
import { eventually } from "./sandbox.js";

/** A real tmux server on a scratch socket, with a session named firstmate. It is ended with the test. */
export function tmuxServer(box, socketFlags = ["-S", box.path("tmux.sock")]) {
  const env = { ...box.env, SHELL: "/bin/sh", LANG: "C.UTF-8", HISTFILE: "/dev/null" };
  const tmux = (...args) =>
    execFileSync("tmux", [...socketFlags, "-f", "/dev/null", ...args], { env, encoding: "utf8" }).trim();
  tmux("new-session", "-d", "-s", "firstmate", "-n", "captain", "sh");
  onTestFinished(() => void tmux("kill-server"));
  const show = (pane, format) => tmux("display-message", "-p", "-t", pane, format);
  const foregroundBecomes = (pane, name) => eventually(() => show(pane, "#{pane_current_command}") === name);
  const type = (pane, line) => tmux("send-keys", "-t", pane, line, "Enter");

  /** Opens a window that holds only a shell, and returns its pane. */
  async function openShell(window) {
    const pane = tmux("new-window", "-d", "-P", "-F", "#{pane_id}", "-n", window, "bash", "--norc", "--noprofile");
    await foregroundBecomes(pane, "bash");
    return pane;
  }

  /** Types an agent's command into a new shell, as firstmate does. */
  async function openAgent(window, { wrapper = "", ...options } = {}) {
    const pane = await openShell(window);
    const { argv, started } = agentProgram(box, options);
    type(pane, `${wrapper} ${argv.join(" ")}`);
    const agent = await started();
    async function exit() {
      process.kill(agent.pid, "SIGKILL");
      await foregroundBecomes(pane, "bash");
    }
    return { ...agent, pane, exit };
  }

  return { tmux, show, type, foregroundBecomes, openShell, openAgent };
}
