import type { Command } from "commander";
import { loadConfig } from "../config/load.js";
import { type CommonFlags, fleetCommand } from "./options.js";
import { printJson, printLines, warn } from "./output.js";
import { conclude } from "./run.js";

export function notifyCommand(): Command {
  return fleetCommand("notify", ["quietgap notify --test"], {
    0: "the message was taken",
    1: "it could not be sent",
    3: "it was sent, but could not be recorded",
    64: 'usage, an invalid config, or one with no "notify"',
  })
    .description('try the config\'s "notify"; the recorder sends the real messages')
    .requiredOption("--test", "send a trial message")
    .action(async (flags: CommonFlags) => {
      const { sendTest } = await import("../app/notify/send.js");
      const sent = await sendTest(loadConfig(flags.config));
      if (flags.json) printJson({ sent: sent.known, why: sent.known ? null : sent.why });
      else if (sent.known) printLines(["A test message was sent."]);
      else warn(`the message was not sent: ${sent.why}`);
      conclude(sent.known ? "ok" : "findings");
    });
}
