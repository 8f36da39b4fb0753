import type { Point } from "../../model/transcript.js";
import type { Fields } from "./fields.js";
import type { Story } from "./story.js";

/** What a glance at a line's bytes tells. Only `reply` comes with more, in the fields of the Glancer. */
export type Glance =
  /** It never matters. */
  | "noise"
  /** It matters only beside a silence. */
  | "usual"
  /** The same, and it is the model's own output, which shows that all before it went well. */
  | "reply"
  | "unusual";

export interface Glancer {
  /** `view` lies over the same bytes as `block`, and the line is in braces. When in doubt, it is `unusual`. */
  glance(block: Buffer, view: DataView, start: number, end: number): Glance;
  /** The time of the last reply. */
  at: number;
  /** Differs from one message to the next. A new message closes the tool calls of those before it. */
  message: number;
}

/** Tells a story what the records of one file mean. */
export interface RecordReader {
  read(record: Fields, point: Point): void;
  /** While this holds, no line may be passed over. */
  readonly wantsEveryLine: boolean;
}

/** One program's transcripts. */
export interface TranscriptFormat {
  name: string;
  /** A line that only this format has. */
  signature: RegExp;
  /** Texts that make any line unusual. Node finds one fastest if it begins with a rare byte and has under eight. */
  markers: readonly string[];
  /** More of them, which are looked for only in a file that has started a job. */
  jobMarkers: readonly string[];
  glancer(): Glancer;
  /** `zone` is for a time that an error gives with none. */
  reader(story: Story, zone: string): RecordReader;
}
