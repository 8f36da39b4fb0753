import { parentPort, workerData } from "node:worker_threads";
import { type RangeQueue, scanQueue } from "./ranges.js";

// Each result is sent at once, so that taking it in is part of the work that the threads share.
// It is copied: transferring a buffer would make V8 throw away all its optimised code for typed arrays.
for (const result of scanQueue(workerData as RangeQueue)) parentPort?.postMessage(result);
