// The metrics that need only an answer's texts: chrF and the user's modules. They are scored apart from the trial, so
// adding or editing one plays no duel again.
import { fieldError } from '../../foundation/field-errors.ts'
import { hashOf } from '../../foundation/hash.ts'
import { isModule } from '../../foundation/modules/entry.ts'
import { asFailure, ModuleFailure } from '../../foundation/modules/failure.ts'
import { identityOf, loadModule, type LoadedModule } from '../../foundation/modules/load.ts'
import { textMetrics } from '../../metrics/index.ts'
import { moduleMetric } from '../../metrics/module.ts'
import type { Database } from '../../store/database.ts'
import type { Run, RunMetric } from '../../store/runs.ts'
import { answerTexts, saveTextScores, type TextScore } from '../../store/text-scores.ts'
import { measures } from './scores/measures.ts'
import type { DuelsSpec } from './spec.ts'

export type LoadedMetric = RunMetric & { module?: LoadedModule }

/** The columns that tables and exports have besides the measures. */
const columns =
  'run source condition dataset user users label method seed query status cause persona win failures undecided ' +
  'unevaluated generations duels input reference response difference'

export async function loadMetrics({ metrics: named = [] }: DuelsSpec): Promise<LoadedMetric[]> {
  const loaded: LoadedMetric[] = textMetrics.map(({ name }) => ({ name, key: name, isMain: named.includes(name) }))
  for (const [index, entry] of named.entries()) {
    if (!isModule(entry)) continue
    const module = await loadModule('metric', entry, `metrics.${index}`)
    const name = module.label
    const taken = [...columns.split(' '), ...[...measures(), ...loaded].map((measure) => measure.name)]
    if (taken.includes(name) || name in Object.prototype)
      throw fieldError(`metrics.${index}`, `A metric or column is already called "${name}". Give this one a label.`)
    loaded.push({ name, key: `${module.name}@${identityOf(module)}`, isMain: true, module })
  }
  return loaded
}

export function runMetric({ name, key, isMain }: LoadedMetric): RunMetric {
  return { name, key, isMain }
}

/** Those that the run itself scores. A paused run goes on with the metrics and the keys in its manifest. */
export function metricsAsBegun({ manifest }: Run, loaded: LoadedMetric[]): LoadedMetric[] {
  return (manifest.metrics ?? []).flatMap((metric) =>
    metric.isInherited ? [] : { ...loaded.find(({ name }) => name === metric.name), ...metric },
  )
}

/** Scores the answers of these finished trials that have yet to be scored. */
export async function scoreTexts(
  db: Database,
  trialIds: string[],
  metrics: LoadedMetric[],
  signal: AbortSignal,
): Promise<void> {
  for (const { name, key, module } of metrics) {
    const score = module ? moduleMetric(module, signal) : textMetrics.find((metric) => metric.name === name)!.score
    // Methods and seeds often return the same response.
    const asked = new Map<string, Promise<TextScore>>()
    const answers = [...new Set(trialIds)].flatMap((trialId) =>
      answerTexts(db, trialId, key).map((answer) => ({ ...answer, trialId })),
    )
    const scores = answers
      .sort((a, b) => a.query - b.query)
      .map(async ({ trialId, query, ...texts }) => {
        const same = hashOf(query, texts.response)
        if (!asked.has(same)) asked.set(same, outcomeOf(Promise.resolve(score(texts))))
        return { trialId, query, key, score: await asked.get(same)! }
      })
    if (scores.length > 0) saveTextScores(db, await Promise.all(scores))
  }
}

async function outcomeOf(scoring: Promise<number | null>): Promise<TextScore> {
  const score = await scoring.catch(asFailure)
  return score instanceof ModuleFailure ? score.message : score
}
