/** A value, or the reason why it could not be measured. There is no default to fall back on. */
export type Measured<T> = Known<T> | Unknown;
export type Known<T> = { readonly known: true; readonly value: T };
export type Unknown = { readonly known: false; readonly why: string };

export const known = <T>(value: T): Known<T> => ({ known: true, value });

/** `why` can reach the journal, so it never quotes a file or a program's output. */
export const unknown = (why: string): Unknown => ({ known: false, why });

export const valueOrUnknown = <T>(measured: Measured<T>): T | "?" => (measured.known ? measured.value : "?");
