// Preloaded into a run whose peak memory is wanted. The figure covers all its threads.
if (require("node:worker_threads").isMainThread) {
  process.on("exit", () =>
    require("node:fs").writeFileSync(process.env.PEAK_FILE, `${process.resourceUsage().maxRSS}`),
  );
}
