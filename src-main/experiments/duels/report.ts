import type { Figure, Report, Table } from '../../figures/types.ts'
import type { Database } from '../../store/database.ts'
import { listUserAnswers } from '../../store/results.ts'
import type { Run } from '../../store/runs.ts'
import { naivePersona } from '../../store/subjects.ts'
import { manifestOf } from '../../reports/manifest.ts'
import { datasetScopes, isMeasured, overallScopes } from './scores/aggregate.ts'
import { diagnosticsByPool } from './scores/cache.ts'
import { failureTable, marginTable, poolTable } from './tables/diagnostics.ts'
import { forestFigure, queryFigure, roundFigure, scoreFigure } from './figures.ts'
import { pairedMetrics } from './scores/metrics.ts'
import { chooseReference, comparedMethods, loadResults, type Results } from './scores/results.ts'
import { comparisonTable, costTable, otherScoresTable, resultsTable, wideTable } from './tables/scores.ts'
import { bestByQuery, normalised } from './scores/user-scores.ts'
import { warningsOf } from './warnings.ts'
import { provenance } from './wording.ts'

export interface ReportOptions {
  /** The label that other methods are tested against. By default ID-TAP, or else the first method. */
  against?: string
}

export function duelReport(db: Database, run: Run, options: ReportOptions = {}): Report {
  const results = loadResults(db, run)
  const wanted = chooseReference(results, options.against)
  const against = comparedMethods(results).length > 1 ? wanted : undefined
  return {
    title: run.name,
    provenance: provenance(results),
    warnings: warningsOf(results),
    tables: tables(db, results, against),
    figures: figures(results, against),
    // Read on demand: only the CSV needs every answer.
    get tidy() {
      return tidyRows(db, results)
    },
    manifest: {
      ...manifestOf(run),
      backends: [...new Set(results.users.flatMap((user) => user.methods.flatMap((scores) => scores.backends)))],
    },
  }
}

function tables(db: Database, results: Results, against: string | undefined): Table[] {
  const [overall, byDataset] = [overallScopes(results), datasetScopes(results)]
  const several = results.datasets.length > 1
  const tested = (['rougeL', 'similarity', 'winRate'] as const).filter((metric) => isMeasured(results, metric))
  const details = [
    ...(against === undefined ? [] : tested.map((metric) => comparisonTable(results, overall, metric, against))),
    ...pairedMetrics
      .filter((metric) => several && isMeasured(results, metric))
      .map((metric) => wideTable(results, overall, metric)),
    several ? resultsTable(results, byDataset) : undefined,
    several && against !== undefined ? comparisonTable(results, byDataset, 'rougeL', against) : undefined,
    otherScoresTable(results, overall),
    costTable(results, overall),
    marginTable(results),
    poolTable(results, byDataset, diagnosticsByPool(db, results.run.id, results.users)),
    failureTable(results),
    results.judgeCheck?.table,
  ]
  return [resultsTable(results, overall), ...details.filter((table): table is Table => Boolean(table?.rows.length))]
}

function figures(results: Results, against: string | undefined): Figure[] {
  if (results.users.length === 0) return []
  const overall = overallScopes(results)
  const byDataset = results.datasets.length > 1 ? datasetScopes(results) : []
  const curves = [
    ...overall.flatMap((scope) => [roundFigure(results, scope), queryFigure(results, scope)]),
    ...byDataset.flatMap((scope) => [roundFigure(results, scope), queryFigure(results, scope)]),
  ].filter((figure) => figure.points.some((point) => point.x > 1))
  return [
    ...curves.slice(0, 1),
    scoreFigure(results, overall, 'scores', overall.length > 1 ? 'Score by condition' : 'Score by method'),
    ...(against === undefined ? [] : [forestFigure(results, overall, 'rougeL', against)]),
    ...(byDataset.length > 0 ? [scoreFigure(results, byDataset, 'scores-by-dataset', 'Score by data set')] : []),
    ...curves.slice(1),
  ]
}

function tidyRows(db: Database, { run, users }: Results): Report['tidy'] {
  return users.flatMap(({ condition, dataset, user }) => {
    const answers = listUserAnswers(db, run.id, { condition, dataset, user })
    const best = bestByQuery(answers)
    return answers.map((answer) => ({
      run: run.id,
      source: run.source,
      condition,
      dataset,
      user,
      label: answer.label,
      method: answer.method,
      seed: answer.seed,
      query: answer.query + 1,
      status: answer.cause === null ? 'scored' : 'failed',
      cause: answer.cause,
      persona: answer.persona === naivePersona ? null : answer.persona,
      rouge_l: answer.rougeL,
      normalised_rouge_l: normalised(answer, best),
      rouge_1: answer.rouge1,
      rouge_l_unstemmed: answer.rougeLUnstemmed,
      rouge_1_unstemmed: answer.rouge1Unstemmed,
      similarity: answer.similarity,
      win: answer.win,
      win_cause: answer.winCause,
      best_seen: answer.bestSeen,
      oracle: answer.oracle,
      generations: answer.generations,
      duels: answer.duels,
      undecided: answer.undecided,
      algorithm_ms: answer.algorithmMs,
      model_ms: answer.modelMs,
      cut_short: answer.cutShort,
    }))
  })
}
