export interface AnalysisOptions {
  /** For the times in sentences. */
  zone: string;
  minSilenceMs: number;
  /** How long after a kick its exit may come. The default is each format's own. */
  withinMs?: number;
  since?: number;
  until?: number;
  /** Nothing is expected of the time after this. */
  now: number;
  /** An id, a name or a unit. */
  session?: string;
}
