import { defineConfig } from "vitest/config";

const shared = { setupFiles: ["test/support/isolate.mjs"], testTimeout: 60_000, hookTimeout: 60_000 };

export default defineConfig({
  test: {
    projects: [
      { test: { ...shared, name: "main", include: ["test/**/*.test.mjs"], exclude: ["test/system/**"] } },
      { test: { ...shared, name: "system", include: ["test/system/**/*.test.mjs"], testTimeout: 240_000 } },
    ],
  },
});
