import { isatty } from "node:tty";
import { printable } from "../util/text.js";

/** A shorter read is over before a bar could be read. */
const PATIENCE_MS = 400;
const MEGABYTE = 1e6;

/** A progress bar on standard error, for long reads on a terminal. */
export function progressBar() {
  const startedAt = Date.now();
  let bar: Promise<import("cli-progress").SingleBar> | undefined;
  async function create() {
    const { SingleBar } = (await import("cli-progress")).default;
    const format = "{bar} {amount}  {file}";
    const created = new SingleBar({
      format,
      barsize: 24,
      clearOnComplete: true,
      linewrap: null,
      barCompleteChar: "█",
      barIncompleteChar: "░",
    });
    created.start(1, 0, { amount: "", file: "" });
    return created;
  }
  return {
    update(file: string, done: number, total: number): void {
      if (Date.now() - startedAt < PATIENCE_MS || !isatty(2)) return;
      const amount = total > 0 ? `${Math.floor((100 * done) / total)}%` : `${Math.round(done / MEGABYTE)} MB`;
      bar ??= create();
      void bar.then((shown) =>
        shown.update(total > 0 ? done / total : 0, { amount, file: printable(file).slice(-40) }),
      );
    },
    async stop(): Promise<void> {
      (await bar)?.stop();
    },
  };
}
