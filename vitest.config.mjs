import { defineConfig } from "vitest/config";

const shared = {
  setupFiles: ["test/support/isolate.ts"],
  testTimeout: 60_000,
  hookTimeout: 60_000,
  // Compiling and loading src costs more than most files' tests, so both are done once.
  isolate: false,
  experimental: { fsModuleCache: true },
};

export default defineConfig({
  test: {
    projects: [
      { test: { ...shared, name: "main", include: ["test/**/*.test.ts"], exclude: ["test/system/**"] } },
      { test: { ...shared, name: "system", include: ["test/system/**/*.test.ts"], testTimeout: 240_000 } },
    ],
  },
});
