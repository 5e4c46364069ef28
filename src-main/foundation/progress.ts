export interface Progress {
  /** What is happening, in words: "Building personas". */
  stage: string
  done: number
  total: number
}

export type ReportProgress = (progress: Progress) => void
