import { withSubject } from '../../figures/captions.ts'
import type { Figure, Report, Table } from '../../figures/types.ts'
import type { ReportOptions } from '../../runs/kind.ts'
import type { Database } from '../../store/database.ts'
import { readReviews } from '../../store/reviews.ts'
import type { Run } from '../../store/runs.ts'
import { correctedFigures, correctedTables, withCorrected, type Corrected } from '../../reports/corrected.ts'
import { manifestOf } from '../../reports/manifest.ts'
import { unusedReviewWarnings } from '../../reports/random-sample.ts'
import { datasetScopes, isMeasured, overallScopes } from './scores/aggregate.ts'
import { diagnosticsByPool } from './scores/cache.ts'
import { correctedWinRates, correctedWords } from './scores/corrected.ts'
import { failureTable, marginTable, poolTable } from './tables/diagnostics.ts'
import { costFigures } from './cost-figures.ts'
import { forestFigure, panelFigure, queryFigure, roundFigure, scoreFigure } from './figures.ts'
import { measuresIn } from './scores/measures.ts'
import { chooseReference, comparedMethods, loadResults, type Results } from './scores/results.ts'
import { comparisonTable, costTable, otherScoresTable, resultsTable, wideTable } from './tables/scores.ts'
import { conditionTable } from './tables/conditions.ts'
import { constructionTables } from './tables/constructions.ts'
import { latencyTable, mainTable, statisticsTable } from './tables/datasets.ts'
import { exampleTable } from './tables/examples.ts'
import { besidePaper } from './tables/published.ts'
import { settingsTable } from './tables/settings.ts'
import { tidyRows } from './tables/answers.ts'
import { warningsOf } from './warnings.ts'
import { provenance, subjectOf } from './wording.ts'

/** By default the others are tested against ID-TAP, or else the first method. */
export function duelReport(db: Database, run: Run, options: ReportOptions = {}): Report {
  const results = loadResults(db, run)
  const wanted = chooseReference(results, options.against)
  const against = comparedMethods(results).length > 1 ? wanted : undefined
  const corrected = correctedWinRates(db, results, against)
  const subject = subjectOf(results, overallScopes(results))
  return {
    title: run.name,
    provenance: provenance(results),
    warnings: [...warningsOf(results), ...unusedReviewWarnings(readReviews(db, run.id), corrected?.reviewers)],
    tables: withSubject(tables(db, results, { ...options, against }, corrected), subject),
    figures: withSubject([...figures(results, against), ...correctedFigures(corrected, correctedWords)], subject),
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

function tables(
  db: Database,
  results: Results,
  { against, published }: ReportOptions,
  corrected: Corrected | null,
): Table[] {
  const [overall, byDataset] = [overallScopes(results), datasetScopes(results)]
  const several = results.datasets.length > 1
  const measured = measuresIn(results.run, 'main').filter((metric) => isMeasured(results, metric))
  const tested = measured.filter((metric) => metric !== 'normalisedRougeL')
  const pools = diagnosticsByPool(db, results.run.id, results.users)
  const spread = against === undefined ? tested : measured
  const details = [
    ...(against === undefined ? [] : tested.map((metric) => comparisonTable(results, overall, metric, against))),
    published ? besidePaper(results, pools) : undefined,
    mainTable(results, against),
    ...correctedTables(corrected, correctedWords),
    ...tested.map((metric) => conditionTable(results, metric)),
    ...(several ? measured.map((metric) => wideTable(results, metric, against)) : []),
    several ? resultsTable(results, byDataset, against) : undefined,
    several && against !== undefined ? comparisonTable(results, byDataset, 'rougeL', against) : undefined,
    ...spread.map((metric) => statisticsTable(results, metric, against)),
    otherScoresTable(results, overall),
    costTable(results, overall),
    latencyTable(results),
    marginTable(results),
    ...constructionTables(results, pools),
    poolTable(results, byDataset, pools),
    failureTable(results),
    results.judgeCheck?.table,
    settingsTable(results),
    exampleTable(db, results),
  ]
  return [
    withCorrected(resultsTable(results, overall, against), corrected, correctedWords),
    ...details.filter((table): table is Table => Boolean(table?.rows.length)),
  ]
}

function figures(results: Results, against: string | undefined): Figure[] {
  if (results.users.length === 0) return []
  const overall = overallScopes(results)
  const byDataset = results.datasets.length > 1 ? datasetScopes(results) : []
  const curves = [
    ...overall.flatMap((scope) => [roundFigure(results, scope), queryFigure(results, scope)]),
    ...byDataset.flatMap((scope) => [roundFigure(results, scope), queryFigure(results, scope)]),
  ].filter((figure) => figure.points.some((point) => point.x > 1))
  const panels = (byDataset.length > 0 ? overall : [])
    .flatMap((scope) => [roundFigure, queryFigure].map((curve) => panelFigure(results, scope, curve)))
    .filter((figure) => figure.panels.length > 1)
  return [
    ...curves.slice(0, 1),
    scoreFigure(results, overall, 'scores', overall.length > 1 ? 'Score by condition' : 'Score by method'),
    ...(against === undefined ? [] : [forestFigure(results, overall, 'rougeL', against)]),
    ...(byDataset.length > 0 ? [scoreFigure(results, byDataset, 'scores-by-dataset', 'Score by data set')] : []),
    ...costFigures(results),
    ...panels,
    ...curves.slice(1),
  ]
}
