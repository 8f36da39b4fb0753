import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";

const ALL = "dist/all-types";

/** Writes to dist/types/ the declarations that the library's face leads to, and no others. */
export function writeTypes() {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--emitDeclarationOnly", "--outDir", ALL], {
    stdio: "inherit",
  });
  const reached = new Set(["index.d.ts"]);
  for (const file of reached) {
    cpSync(join(ALL, file), join("dist/types", file));
    for (const [, path] of readFileSync(join(ALL, file), "utf8").matchAll(/"(\.[^"]+)\.js"/g)) {
      reached.add(join(dirname(file), `${path}.d.ts`));
    }
  }
  rmSync(ALL, { recursive: true });
}
