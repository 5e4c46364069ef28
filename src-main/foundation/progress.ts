export interface Progress {
  /** What is happening, in words: "Building personas". */
  stage: string
  done: number
  total: number
}

export type ReportProgress = (progress: Progress) => void

export type TimedProgress = Progress & { secondsLeft: number | null }

/** What long work is given: a way to say how far it is, and the signal that stops it. */
export interface Work {
  progress: ReportProgress
  signal: AbortSignal
}
