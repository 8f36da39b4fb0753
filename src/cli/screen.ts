import { isatty } from "node:tty";
import type { TerminalOptions } from "../report/terminal/render.js";

/** How wide standard output is, and whether it takes colour. */
export function screen(): TerminalOptions {
  const { COLUMNS, NO_COLOR, FORCE_COLOR } = process.env;
  const terminal = isatty(1) ? process.stdout : undefined;
  const isForced = FORCE_COLOR !== undefined && FORCE_COLOR !== "0" && FORCE_COLOR !== "false";
  return {
    width: Number.parseInt(COLUMNS ?? "", 10) || terminal?.columns || undefined,
    colour: !NO_COLOR && (isForced || (terminal?.hasColors() ?? false)),
  };
}
