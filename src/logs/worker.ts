import { parentPort, workerData } from "node:worker_threads";
import { TextPool } from "../model/text-pool.js";
import { type RangeQueue, scanQueue } from "./ranges.js";
import type { WorkerMessage } from "./threads.js";

const texts = new TextPool();
let textsSent = texts.size;
// Each result is sent at once, so that taking it in is part of the work that the threads share.
for (const result of scanQueue(workerData as RangeQueue, texts)) {
  const message: WorkerMessage = { result, newTexts: texts.packFrom(textsSent) };
  textsSent = texts.size;
  // The tables are copied. Transferring a buffer would make V8 throw away all its optimised code for typed arrays.
  parentPort?.postMessage(message);
}
