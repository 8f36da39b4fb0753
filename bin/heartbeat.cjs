#!/usr/bin/env node
require("./load.cjs").load("heartbeat").main(process.argv.slice(2));
