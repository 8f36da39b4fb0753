const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const pending = new Set<() => void>();

function cleanUp(): void {
  for (const task of pending) task();
  pending.clear();
  listen("off");
}

function onSignal(signal: NodeJS.Signals): void {
  // Another listener, such as the recording loop or a program that embeds us, decides what the signal means.
  if (process.listenerCount(signal) > 1) return;
  cleanUp();
  process.kill(process.pid, signal);
}

function listen(method: "on" | "off"): void {
  process[method]("exit", cleanUp);
  for (const signal of SIGNALS) process[method](signal, onSignal);
}

/** Runs `task` if the process exits or is interrupted before the returned function is called. */
export function onInterrupt(task: () => void): () => void {
  if (pending.size === 0) listen("on");
  pending.add(task);
  return () => {
    if (pending.delete(task) && pending.size === 0) listen("off");
  };
}
