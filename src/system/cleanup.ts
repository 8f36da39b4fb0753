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

/**
 * Loads a library that listens for signals, and takes those listeners off again.
 * Its listener and ours would each leave the signal to the other, and Ctrl-C would do nothing.
 */
export async function withoutItsSignalListeners<Library>(load: () => Promise<Library>): Promise<Library> {
  const earlier = new Set([onSignal, ...SIGNALS.flatMap((signal) => process.listeners(signal))]);
  const library = await load();
  for (const signal of SIGNALS) {
    for (const listener of process.listeners(signal)) if (!earlier.has(listener)) process.off(signal, listener);
  }
  return library;
}
