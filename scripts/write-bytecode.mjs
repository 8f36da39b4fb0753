import { writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { cachePath, compile } from "../bin/load.cjs";

/** Saves a bundle's bytecode for bin/load.cjs. */
export function writeBytecode(name) {
  // V8 would leave each function until its first call. The flag goes back before the save, which records it.
  setFlagsFromString("--no-lazy");
  const script = compile(name);
  setFlagsFromString("--lazy");
  writeFileSync(cachePath(name), script.createCachedData());
}
