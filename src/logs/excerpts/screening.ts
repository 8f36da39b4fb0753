import { FORMATS } from "../formats.js";

const LONGEST_SHOWN = 300;
/** Patterns see no more of a line than this. */
const LONGEST_SCREENED = 4096;
const WITHHELD = "[withheld]";

/** A line with no time on it goes on with the one above. */
const TIME = /\d[:.]\d\d[:.]\d\d|\d{10}|\d{6}[ T]\d{6}|\d[T ,]{1,2}\d\d?:\d\d/;

const SECRET_NAME = "(?:passw(?:or)?d|passphrase|secret|token|credentials?|(?:api|access|private|secret)[ _-]?key)";
const VALUE = String.raw`(?:\\"(?:[^\\]|\\[^"])*(?:\\")?|"(?:[^"\\]|\\.)*"?|'[^']*'?|[^\s&]+)`;
/** The first group of each is what stands before the secret. */
const SECRETS = [
  String.raw`((?:authorization|cookie)\\?["']?\s*[=:]\s*).+`,
  String.raw`(\bbearer +)\S+`,
  String.raw`(${SECRET_NAME}\\?["']?\s*(?:=>?|:)\s*|--[\w-]{0,30}${SECRET_NAME} +)${VALUE}`,
  String.raw`(://)[^\s/@]+(?=@)`,
  String.raw`(hooks\.slack\.com/|/api/webhooks/)\S+`,
  String.raw`()\b(?:sk[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|AKIA|AIza|eyJ)[\w.-]{16,}`,
].map((source) => new RegExp(source, "gis"));

/**
 * Decides what may be shown of each line of a file, in turn. Every format has its say on every line, since one
 * program's lines turn up in another's log, and a log keeps its secrets when it is read by the user's own rules.
 */
export class Screening {
  private readonly rules = [...new Set(FORMATS.flatMap(({ quoting }) => quoting ?? []))];
  private readonly passages = this.rules.flatMap(({ passages }) => passages?.() ?? []);
  /** It starts out true, because a rotation or a jump can land in the middle of private text. */
  private isInPrivate = true;

  constructor(private readonly hasMargin: boolean) {}

  /** Most lines are taken only for what they say of the next, so the text is made on demand. It is null if none may be shown. */
  take(written: string): () => string | null {
    let whole = written.slice(written.lastIndexOf("\0") + 1).replace(/^\uFEFF/, "");
    for (const { asText } of this.rules) whole = asText?.(whole) ?? whole;
    const line = whole.slice(0, LONGEST_SCREENED).trimEnd();
    const goesOn = this.isInPrivate && (!TIME.test(line) || (!this.hasMargin && /^(?:\t| {2})/.test(line)));
    const isInPassage = this.passages.filter((isInside) => isInside(line)).length > 0;
    if (goesOn || isInPassage) return () => null;

    let end = Number.POSITIVE_INFINITY;
    for (const { privateAfter = [] } of this.rules) {
      for (const mark of privateAfter) {
        const found = mark.exec(line);
        if (found) end = Math.min(end, found.index + found[0].length);
      }
    }
    this.isInPrivate = end <= line.length || whole.length > LONGEST_SCREENED;
    return () => (end === 0 ? null : shown(line.slice(0, end), end <= line.length));
  }
}

function shown(text: string, wasCut: boolean): string {
  const safe = SECRETS.reduce((rest, secret) => rest.replace(secret, `$1${WITHHELD}`), text);
  const characters = [...`${safe}${wasCut && !safe.endsWith(WITHHELD) ? WITHHELD : ""}`];
  return characters.length > LONGEST_SHOWN
    ? `${characters.slice(0, LONGEST_SHOWN - 1).join("")}…`
    : characters.join("");
}
