import type { TickFacts } from "../../model/records.js";
import type { Literal } from "../scan/literal.js";

// The roles that a value can have in a tick. The bundler makes them literals only while this file imports no code.

/** These change seldom. `DESCRIBED` is a key of `about`, and any text would do in the place of a `REMARK`. */
export const SESSION = 0;
export const UNCHECKED = 1;
export const DESCRIBED = 2;
export const NAME = 3;
export const STARTED = 4;
export const BOOT = 5;
export const REMARK = 6;
/** These change often. Any number would do in the place of a `FIGURE`. After `END` no value follows. */
export const PROGRESS = 7;
export const FIGURE = 8;
export const BUSY = 9;
export const AT = 10;
export const OPEN = 11;
export const UPTIME = 12;
export const AWAKE = 13;
export const END = 14;

/** Some fixed bytes of a line, the value after them, and the hops that have been seen to come next. */
export interface Hop {
  /** Counts from 0 among its layouts. */
  number: number;
  text: string;
  fixed: Literal;
  role: number;
  /** The value's quotes are among the fixed bytes. */
  isText: boolean;
  next: Hop[];
  /** At the end: what all the fixed bytes on the way here say, with the boot of the last tick that came this way. */
  facts: TickFacts;
}

/** Every layout that has been learned, by its first hop. */
export interface Layouts {
  first: Hop[];
  size: number;
}
