import { join } from "node:path";

/** A file of the installed package. Both src/system and dist/bundles lie two folders below its root. */
export const packagePath = (...parts: string[]): string => join(import.meta.dirname, "..", "..", ...parts);
