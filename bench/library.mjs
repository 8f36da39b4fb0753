// What a program that embeds quietgap does:  node bench/library.mjs record | node bench/library.mjs FILE
import { analyze, record, renderMarkdown } from "../dist/bundles/index.js";

const [what] = process.argv.slice(2);
if (what === "record") await record();
else process.stdout.write(renderMarkdown(await analyze({ files: [what] })));
