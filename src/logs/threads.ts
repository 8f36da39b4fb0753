import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import type { Worker } from "node:worker_threads";
import { DETAIL, type PackedEvents, SESSION, WIDTH } from "../model/event-table.js";
import type { PackedTexts, TextPool } from "../model/text-pool.js";
import { packagePath } from "../system/installation.js";
import { MIB } from "../system/read-file.js";
import { type RangeQueue, type RangeResult, type RangeTask, scanQueue } from "./ranges.js";

/** A thread takes about as long to start as this takes to scan. */
const BYTES_PER_THREAD = 32 * MIB;
/** Each thread costs memory, and past this the disk is the limit. */
const MOST_THREADS = 4;

export interface WorkerMessage {
  result: RangeResult;
  newTexts: PackedTexts;
}

export interface ThreadOptions {
  /** The default follows the size of the input and the number of cores. */
  threads?: number;
  onRangesTaken?(count: number): void;
}

/** Scans ranges on this thread and, for large inputs, on others too. The results are in the order of the tasks. */
export async function scanRanges(tasks: RangeTask[], texts: TextPool, options: ThreadOptions): Promise<RangeResult[]> {
  const queue: RangeQueue = { tasks, next: new Int32Array(new SharedArrayBuffer(4)) };
  const bytes = tasks.reduce((sum, { start, end }) => sum + end - start, 0);
  const wanted = Math.min(MOST_THREADS, Math.ceil(bytes / BYTES_PER_THREAD));
  const threads = options.threads ?? (wanted > 1 ? Math.min(wanted, availableParallelism()) : 1);
  const workers = threads > 1 ? await startWorkers(queue, threads - 1) : [];
  const results: RangeResult[] = [];
  // A worker that starts too late to get a task is not waited for.
  const finished = new Promise<Error | undefined>((finish) => {
    for (const worker of workers) {
      const ourIds = [0];
      worker.once("error", finish).on("message", ({ result, newTexts }: WorkerMessage) => {
        texts.absorb(newTexts, ourIds);
        if (result.summary) renumberTexts(result.summary.events, ourIds);
        if (results.push(result) === tasks.length) finish(undefined);
      });
    }
  });
  try {
    for (const result of scanQueue(queue, texts)) {
      results.push(result);
      options.onRangesTaken?.(Math.min(tasks.length, Atomics.load(queue.next, 0)));
      // Lets the workers' messages in, and gives a progress bar or a program that embeds us its turn.
      if (tasks.length > 1) await setImmediate();
    }
    const error = results.length < tasks.length && (await finished);
    if (error) throw error;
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

function renumberTexts({ cells }: PackedEvents, ourIds: number[]): void {
  for (let row = 0; row < cells.length; row += WIDTH) {
    for (let cell = row + SESSION; cell <= row + DETAIL; cell++) cells[cell] = ourIds[cells[cell] as number] as number;
  }
}
