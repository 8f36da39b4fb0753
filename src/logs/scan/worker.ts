import { parentPort, workerData } from "node:worker_threads";
import { TRANSCRIPT_WORK } from "../transcripts/read-one.js";
import { RANGE_WORK } from "./ranges.js";
import { drain, type Queue, type Work } from "./threads.js";

const queue: Queue<never> = workerData;
const work: Work<never, unknown> = queue.work === RANGE_WORK.name ? RANGE_WORK : TRANSCRIPT_WORK;

// Each result is sent at once, so that taking it in is part of the work that the threads share.
// It is copied: transferring a buffer would make V8 throw away all its optimised code for typed arrays.
for (const result of drain(queue, work)) parentPort?.postMessage(result);
