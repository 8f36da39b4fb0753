import { mkdirSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

/** Writes dist/schemas/NAME.schema.json from the zod schemas. The working folder is the project's root. */
export async function writeSchemas() {
  const entryPoints = ["src/app/json-schemas.ts"];
  const { outputFiles } = await build({
    entryPoints,
    bundle: true,
    platform: "node",
    format: "esm",
    write: false,
    logLevel: "warning",
  });
  const code = Buffer.from(outputFiles[0].contents).toString("base64");
  const { jsonSchemas } = await import(`data:text/javascript;base64,${code}`);
  mkdirSync("dist/schemas", { recursive: true });
  for (const [name, schema] of Object.entries(jsonSchemas())) {
    writeFileSync(`dist/schemas/${name}.schema.json`, `${JSON.stringify(schema, null, 2)}\n`);
  }
}
