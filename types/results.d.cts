// The JSON of runs and plans. src-main/library/declared.ts holds the code to these.

/** Null means undefined or not measured, never zero. `low` and `high` are the 95% interval. */
export interface Estimate {
  mean: number | null
  low: number | null
  high: number | null
  n: number
}

export type RunStatus = 'queued' | 'running' | 'paused' | 'cancelled' | 'failed' | 'finished'

/** Each kind's part of a result. */
export interface Summaries {
  duels: DuelsSummary
  likebench: LikeBenchSummary
  judges: JudgesSummary
}

export type Kind = keyof Summaries

/** Narrow it by `kind`. */
export type RunResult<Name extends Kind = Kind> = {
  [Each in Name]: Summaries[Each] & {
    /** The run's id. */
    run: string
    kind: Each
    name: string
    source: 'live' | 'recorded'
    status: RunStatus
    /** Why it paused or failed. */
    cause: string | null
    seconds: number
    modelCalls: { live: number; stored: number }
    warnings: string[]
  }
}[Name]

/** A paired test of `label` minus `against`. `adjustedP` has Holm's correction. */
export interface Comparison {
  label: string
  against: string
  difference: Estimate
  p: number | null
  adjustedP: number | null
}

export interface CorrectedMean {
  label: string
  /** Only for duels. */
  condition?: string
  judge: Estimate
  people: Estimate
  corrected: Estimate
  lambdas: number[]
  ratings: number
  moreRatingsToHalve: number | null
}

/** A judge's figures, corrected by a blind review. */
export interface Corrected {
  reviewers: string[]
  means: CorrectedMean[]
  differences: (CorrectedMean & Omit<Comparison, 'difference'>)[]
}

export interface MethodScores {
  /** Users with at least one scored answer. */
  users: number
  rougeL: Estimate
  normalisedRougeL: Estimate
  similarity: Estimate
  winRate: Estimate
  cutShort: Estimate
  regret: Estimate
  explorationRate: Estimate
  /** Every stored metric by name, your own too. */
  metrics: Record<string, Estimate>
  /** The standard deviation and standard error over users of each main measure. */
  spread: Record<string, { sd: number | null; se: number | null }>
  byRound: (number | null)[]
  byQuery: (number | null)[]
  generationsPerQuery: number | null
  duelsPerQuery: number | null
  algorithmMsPerRound: number | null
  modelMsPerRound: number | null
  algorithmShare: number | null
  answers: number
  failures: number
  undecidedDuels: number
  /** Scores that a metric's module failed to give. */
  metricFailures: number
}

export interface MethodResult extends MethodScores {
  label: string
  method: string
  isModule?: true
  /** Empty with no sweep. */
  condition: string
  /** False where too much failed for a ranking. */
  rankable: boolean
  backends: string[]
  datasets: (MethodScores & { dataset: string })[]
}

export interface DuelsSummary {
  /** One for each condition and label. */
  methods: MethodResult[]
  /** In ROUGE-L. */
  comparisons: (Comparison & { condition: string })[]
  /** With a sweep: one label's ROUGE-L under `condition` minus that under `against`. */
  conditionComparisons?: (Comparison & { condition: string })[]
  /** Null until a blind review is finished. */
  corrected: Corrected | null
}

export interface MemoryScores {
  accuracy: Estimate
  correctFacts: Estimate
  checkedFacts: Estimate
  used: Estimate
  listedFacts: number
  failedChecks: number
}

/** Every estimate is a mean over profiles. */
export interface AssistantResult {
  label: string
  model: string
  mode: string
  control: boolean
  profiles: number
  conversations: number
  likability: Estimate
  byMetric: Record<string, Estimate>
  bySession: Estimate[]
  byTurn: Estimate[]
  byType: Record<string, Estimate>
  quartilesByType: Record<string, Record<'min' | 'q1' | 'median' | 'q3' | 'max' | 'n', number> | null>
  adaptability: {
    sessions: [number, number]
    ir: Estimate
    slope: number | null
    intercept: number | null
    normalisedIr: number | null
    r2: number | null
  }[]
  memory: Record<'all' | 'explicit' | 'implicit', MemoryScores> | null
  feedback: { method: string; budgetPerSession: number; duels: number } | null
  generationsPerTurn: number | null
  turns: Record<'scored' | 'onlyNa' | 'failed' | 'unanswered' | 'pending' | 'cut', number>
  messages: Record<'sent' | 'outOfRole' | 'redrawn', number>
  /** How often each of 1 to 5 and NA was given. */
  scores: Record<string, number>
  incidents: { step: string; kind: string; calls: number; profiles: number; firstSession: number | null }[]
}

export interface LikeBenchSummary {
  assistants: AssistantResult[]
  /** In likability. */
  comparisons: Comparison[]
  /** Null until a blind review is finished. */
  corrected: Corrected | null
  /** Each dynamic-profile assistant against the plain one of the same model. */
  dynamicProfile: (Comparison & { model: string } & Record<'plain' | 'dynamic' | 'relative', number | null>)[]
  /** Empty until another judge has scored the same conversations in this lab. */
  selfBias: {
    label: string
    judge: string
    otherJudge: string
    otherRun: string
    own: { likability: number | null; rank: number | null }
    other: { likability: number | null; rank: number | null }
    rivals: string[]
    isMutual: boolean
    bias: Estimate
    p: number | null
    adjustedP: number | null
  }[]
  /** Null without an informed and a contrary assistant. */
  controls: {
    informed: string
    contrary: string
    difference: Estimate
    p: number | null
    profilesWon: number
    distinct: boolean
    positions: { label: string; position: number | null }[]
  } | null
  outOfRole: number | null
  judgeCheck: Record<string, unknown> | null
}

export interface JudgesSummary {
  judges: {
    model: string
    sets: {
      file: string
      items: number
      failed: number
      accuracy: Estimate | null
      spearman: number | null
      positionBias: Estimate | null
      lengthBias: Estimate | null
      longerIsBetter: number | null
      confidence: number | null
      calibrationError: number | null
      naDue: Estimate | null
      naUndue: Estimate | null
      secondsPerItem: number | null
    }[]
  }[]
}

export interface Plan {
  users: number
  calls: number
  /** Calls that the store is expected to answer. */
  storedCalls: number
  promptTokens: number
  replyTokens: number
  overflows: number
  /** For the calls that are not stored, and for training. Null without a pilot. */
  hours: number | null
  workload: { purpose: string; model: string; calls: number; stored: number; seconds: number | null }[]
  training: { recipe: string; updates: number; seconds: number | null }[]
  warnings: string[]
}
