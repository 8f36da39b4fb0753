import { styleText } from "node:util";

export type Format = Parameters<typeof styleText>[0];
export type Style = (format: Format, text: string) => string;

export const PLAIN: Style = (_format, text) => text;

/** The caller has already decided that its stream takes colour. */
export const COLOURED: Style = (format, text) => styleText(format, text, { validateStream: false });
