// What a program that embeds quietgap does:  node bench/library.mjs record | node bench/library.mjs FILE… [--OPTION VALUE]…
import { parseArgs } from "node:util";
import { analyze, record, renderMarkdown } from "../dist/bundles/index.js";

const options = Object.fromEntries(
  ["context", "rules", "kick", "exit", "session", "config"].map((name) => [name, { type: "string" }]),
);
const { values, positionals: files } = parseArgs({ options, allowPositionals: true });
if (files[0] === "record") await record(values);
else process.stdout.write(renderMarkdown(await analyze({ ...values, files, context: Number(values.context ?? 0) })));
