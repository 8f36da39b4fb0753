#!/usr/bin/env node
require("./load.cjs").load("analyze").main(process.argv.slice(2));
