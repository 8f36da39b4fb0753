import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import type { Worker } from "node:worker_threads";
import type { PackedTexts, TextPool } from "../model/text-pool.js";
import { packagePath } from "../system/installation.js";
import { MIB } from "../system/read-file.js";
import { type RangeQueue, type RangeResult, type RangeTask, scanQueue } from "./ranges.js";

/** A thread takes about as long to start as this takes to scan. */
const BYTES_PER_THREAD = 32 * MIB;
/** Each thread costs memory, and past this the disk is the limit. */
const MOST_THREADS = 4;

export interface WorkerReport {
  results: RangeResult[];
  texts: PackedTexts;
}

export type MappedResult = RangeResult & { textIds?: Int32Array };

export interface ThreadOptions {
  /** The default follows the size of the input and the number of cores. */
  threads?: number;
  onRangesTaken?(count: number): void;
}

/** Scans ranges on this thread and, for large inputs, on others too. The results are in the order of the tasks. */
export async function scanRanges(tasks: RangeTask[], texts: TextPool, options: ThreadOptions): Promise<MappedResult[]> {
  const queue: RangeQueue = { tasks, next: new Int32Array(new SharedArrayBuffer(4)) };
  const bytes = tasks.reduce((sum, { start, end }) => sum + end - start, 0);
  const wanted = Math.min(MOST_THREADS, Math.ceil(bytes / BYTES_PER_THREAD));
  const threads = options.threads ?? (wanted > 1 ? Math.min(wanted, availableParallelism()) : 1);
  const workers = threads > 1 ? await startWorkers(queue, threads - 1) : [];
  const pending = new Set(workers.map(reportOf));
  const results: MappedResult[] = [];
  try {
    for (const result of scanQueue(queue, texts)) {
      results.push(result);
      options.onRangesTaken?.(Math.min(tasks.length, Atomics.load(queue.next, 0)));
      // Lets a program that embeds us, and a progress bar, have their turn.
      if (tasks.length > 1) await setImmediate();
    }
    // A worker that started too late to get a task is not waited for.
    while (results.length < tasks.length) {
      const { report, promise } = await Promise.race(
        [...pending].map((promise) => promise.then((report) => ({ report, promise }))),
      );
      pending.delete(promise);
      if (report instanceof Error) throw report;
      const textIds = texts.absorb(report.texts);
      for (const result of report.results) results.push({ ...result, textIds });
    }
  } finally {
    for (const worker of workers) void worker.terminate();
  }
  return results.sort((a, b) => a.task - b.task);
}

async function startWorkers(queue: RangeQueue, count: number): Promise<Worker[]> {
  const { Worker } = await import("node:worker_threads");
  const script = packagePath("dist", "bundles", "worker.cjs");
  // The flags of a program that embeds us, such as its loaders, are not for our threads.
  return Array.from({ length: count }, () => new Worker(script, { workerData: queue, execArgv: [] }));
}

function reportOf(worker: Worker): Promise<WorkerReport | Error> {
  return new Promise((resolve) => worker.once("message", resolve).once("error", resolve));
}
