import { parentPort, workerData } from "node:worker_threads";
import { TextPool } from "../model/text-pool.js";
import { type RangeQueue, scanQueue } from "./ranges.js";
import type { WorkerReport } from "./threads.js";

const texts = new TextPool();
const results = [...scanQueue(workerData as RangeQueue, texts)];
const report: WorkerReport = { results, texts: texts.pack() };
const tables = results.flatMap(({ summary }) => (summary ? [summary.events.at, summary.events.cells] : []));
parentPort?.postMessage(
  report,
  [...tables, report.texts.bytes, report.texts.ends].map(({ buffer }) => buffer as ArrayBuffer),
);
