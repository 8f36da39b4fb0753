// What each scanning thread runs. It is no command.
require("./load.cjs").load("worker");
