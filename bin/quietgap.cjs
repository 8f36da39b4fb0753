#!/usr/bin/env node
const args = process.argv.slice(2);
if (args[0] === "heartbeat") require("./load.cjs").load("heartbeat").main(args.slice(1));
else require("../dist/bundles/quietgap.cjs").main(args);
