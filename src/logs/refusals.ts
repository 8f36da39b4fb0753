const SPREAD_RECORD =
  /^[ \t]*"(?:(?:bridge|__REALTIME_TIMESTAMP|isSidechain)" ?:|type": "(?:session_meta|response_item)")/m;
const ARRAY_OF_RECORDS = /^\[\s{0,9}\{(?:[^\n]{0,200}"(?:bridge" ?:|session_meta")|[^\n]{0,9000}"isSidechain" ?:)/m;

/** journalctl's `export`, `verbose`, `json-sse` and `json-seq`, and `short-monotonic`, which tells no time of day. */
const OTHER_JOURNAL_FORM =
  /^(?:__CURSOR=s=|\S+ [\d-]{10} [\d:.]+ \S+ \[s=[\da-f]{32};|(?:data: |\p{Cc})\{.*"__REALTIME_TIMESTAMP"|\[ *\d+\.\d{6}\] \S+ (?:systemd\[\d+\]|kernel): )/u;

/** Why a text whose lines could be misread as some format must not be. */
export function whyMisshapen(text: string): string | undefined {
  const [start = ""] = text.slice(0, 4096).split("\n", 1);
  const hasOtherLineEnds = text.trimEnd().split("\n", 4).length < 4 && start.trimEnd().split("\r").length > 2;
  // A progress bar ends its lines so too.
  if (hasOtherLineEnds && /\d\d:\d\d:\d\d|\d{10}/.test(start))
    return "its lines end in a bare CR; convert them with tr '\\r' '\\n'";
  const lines = text.slice(0, 8192).split("\n", 2);
  if (lines.some((line) => OTHER_JOURNAL_FORM.test(line)))
    return "journalctl wrote it in a form that is not read; use -o json";
  const isSpread = /^[[{]/.test(text.trimStart()) && (SPREAD_RECORD.test(text) || ARRAY_OF_RECORDS.test(text));
  return isSpread
    ? "its JSON records are not one to a line; convert them with jq -c '.[]' for an array, or else jq -c ."
    : undefined;
}

const MAGIC: [string, string][] = [
  ["fffe", "it is UTF-16; convert it with iconv -f UTF-16 -t UTF-8"],
  ["feff", "it is UTF-16; convert it with iconv -f UTF-16 -t UTF-8"],
  ["4c504b53", "it is a binary journal; pipe journalctl --file FILE -o json into `analyze -`"],
  ["28b52ffd", "it is compressed with zstd; pipe zstdcat into `analyze -`"],
  ["fd377a58", "it is compressed with xz; pipe xzcat into `analyze -`"],
  ["425a68", "it is compressed with bzip2; pipe bzcat into `analyze -`"],
  ["04224d18", "it is compressed with lz4; pipe lz4cat into `analyze -`"],
  ["1f9d", "it is packed with compress; pipe zcat into `analyze -`"],
  ["1f8b", "it is compressed twice; pipe zcat into `analyze -`"],
  ["377abcaf", "it is a 7z archive; unpack it first"],
  ["504b0304", "it is a zip archive; unpack it first"],
];

/** Why a file's bytes cannot be read as lines, though they may well hold a log. */
export function whyEncoded(head: Buffer): string | undefined {
  const [, magic] = MAGIC.find(([hex]) => head.toString("hex", 0, 4).startsWith(hex)) ?? [];
  const isWide = /^(?:[ -~\s]\0){8}|^(?:\0[ -~\s]){8}/.test(head.toString("latin1", 0, 16));
  return magic ?? (isWide ? "it is UTF-16; convert it with iconv -f UTF-16LE -t UTF-8" : undefined);
}

/** Why a file in which no line is dated has none. */
export function whyNoLog(head: Buffer): string {
  const isBinary = head.subarray(0, 1024).includes(0) || /\uFFFD.*\uFFFD.*\uFFFD/s.test(head.toString("utf8", 0, 64));
  return isBinary
    ? "it is binary, not text"
    : "no line has a date and a time of its own: near its start, under a key such as `time`, or in a column";
}
