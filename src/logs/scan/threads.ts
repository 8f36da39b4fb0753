import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import type { Worker } from "node:worker_threads";
import { describeError } from "../../system/errors.js";
import { packagePath } from "../../system/platform.js";
import { MIB } from "../../system/read-file.js";

/** A thread takes about as long to start as this takes to scan. */
const BYTES_PER_THREAD = 32 * MIB;
/** Each thread costs memory, and past this the disk is the limit. */
const MOST_THREADS = 4;

/** Something that any thread can do to a task. A worker finds it by its name, in worker.ts. */
export interface Work<Task, Result> {
  name: string;
  run(task: Task): Result;
}

/** The tasks, and a shared counter from which each thread takes the next one. */
export interface Queue<Task> {
  work: string;
  tasks: Task[];
  next: Int32Array;
}

export interface Done<Result> {
  task: number;
  result?: Result;
  error?: string;
}

/** Does tasks until the queue is empty. */
export function* drain<Task, Result>({ tasks, next }: Queue<Task>, work: Work<Task, Result>): Generator<Done<Result>> {
  for (let task = Atomics.add(next, 0, 1); task < tasks.length; task = Atomics.add(next, 0, 1)) {
    try {
      yield { task, result: work.run(tasks[task] as Task) };
    } catch (error) {
      yield { task, error: describeError(error) };
    }
  }
}

/**
 * Does tasks on this thread and, for large inputs, on others too. `take` gets the results in the order of the tasks.
 * The default number of threads follows the size of the input and the number of cores.
 */
export async function shareOut<Task, Result>(
  work: Work<Task, Result>,
  tasks: Task[],
  { bytes, threads = threadsFor(bytes) }: { bytes: number; threads?: number },
  take: (done: Done<Result>) => void,
): Promise<void> {
  const queue: Queue<Task> = { work: work.name, tasks, next: new Int32Array(new SharedArrayBuffer(4)) };
  const workerCount = Math.min(threads, tasks.length) - 1;
  const workers = workerCount > 0 ? await startWorkers(queue, workerCount) : [];
  const arrived = new Map<number, Done<Result>>();
  let taken = 0;
  let failure: Error | undefined;
  let wake = () => {};
  for (const worker of workers) {
    worker.on("message", (result: Done<Result>) => {
      arrived.set(result.task, result);
      wake();
    });
    worker.on("error", (error) => {
      failure = error;
      wake();
    });
  }
  function takeArrived(): void {
    if (failure) throw failure;
    for (let result = arrived.get(taken); result; result = arrived.get(++taken)) {
      arrived.delete(taken);
      take(result);
    }
  }

  try {
    for (const result of drain(queue, work)) {
      arrived.set(result.task, result);
      // Lets the workers' messages in, and gives a progress bar or a program that embeds us its turn.
      if (tasks.length > 1) await setImmediate();
      takeArrived();
    }
    // A worker that started too late to get a task is not waited for.
    for (; taken < tasks.length; takeArrived()) {
      await new Promise<void>((woken) => {
        wake = woken;
      });
    }
  } finally {
    // After a failure, no thread may go on to read from a descriptor that is about to be closed.
    Atomics.store(queue.next, 0, tasks.length);
    for (const worker of workers) void worker.terminate();
  }
}

function threadsFor(bytes: number): number {
  const wanted = Math.min(MOST_THREADS, Math.ceil(bytes / BYTES_PER_THREAD));
  return wanted > 1 ? Math.min(wanted, availableParallelism()) : 1;
}

async function startWorkers(queue: Queue<unknown>, count: number): Promise<Worker[]> {
  const { Worker } = await import("node:worker_threads");
  const script = packagePath("bin", "worker.cjs");
  // The flags of a program that embeds us, such as its loaders, are not for our threads.
  const execArgv = process.env.QUIETGAP_DEBUG ? ["--enable-source-maps"] : [];
  // A scan makes little garbage that lives long, and by default a thread would set 48 MB aside for it.
  const resourceLimits = { maxYoungGenerationSizeMb: 6 };
  return Array.from({ length: count }, () => new Worker(script, { workerData: queue, execArgv, resourceLimits }));
}
