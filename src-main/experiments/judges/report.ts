import { sum } from 'd3'
import { manifestOf } from '../../reports/manifest.ts'
import { runWarnings } from '../../reports/warnings.ts'
import { counted } from '../../figures/format.ts'
import type { Figure, Report, Table } from '../../figures/types.ts'
import type { Database } from '../../store/database.ts'
import type { Run } from '../../store/runs.ts'
import { hasFailed, loadJudged, scoresOf, type JudgeResults, type SetScores } from './scores.ts'
import { judgesSpec } from './spec.ts'

export interface JudgesSummary {
  judges: { model: string; sets: SetScores[] }[]
  warnings: string[]
}

type Row = SetScores & { model: string; position: number }
type Column = Table['columns'][number] & { key: keyof Row }

export function judgesSummary(db: Database, run: Run): JudgesSummary {
  return summaryOf(db, run, loadJudged(db, run))
}

function summaryOf(db: Database, run: Run, judged: JudgeResults[]): JudgesSummary {
  const judges = judged.map(({ model, sets }) => ({ model, sets: sets.map(scoresOf) }))
  const warnings = judges.flatMap(({ model, sets }) =>
    sets.flatMap(({ file, items, failed, accuracy }) => [
      failed > 0 &&
        `${model} failed on ${failed} of ${counted(items, 'item')} of ${file}. Its figures are over the rest.`,
      accuracy !== null && (accuracy.low ?? 0) <= 0.5 && `On ${file}, ${model} cannot be told from a coin.`,
    ]),
  )
  return { judges, warnings: [...runWarnings(db, run), ...warnings.filter((warning) => warning !== false)] }
}

export function judgesReport(db: Database, run: Run): Report {
  const judged = loadJudged(db, run)
  const { judges, warnings } = summaryOf(db, run, judged)
  const rows = judges.flatMap(({ model, sets }) => sets.map((set, position): Row => ({ ...set, model, position })))
  const { judging } = judgesSpec.parse(run.spec)
  const total = judges.length * sum(run.manifest.data, ({ users }) => users)
  const state = run.status === 'finished' ? 'Finished' : `Incomplete (${run.status})`
  const way = judging === 'text' ? 'the JSON that each model wrote' : 'token probabilities'
  return {
    title: run.name,
    provenance: `Live judgements, read from ${way}. ${state}: ${sum(rows, ({ items }) => items)} of ${total} judged.`,
    warnings,
    tables: [accuracyTable(rows), ...[biasTable(rows), naTable(rows)].filter((table) => table.rows.length > 0)],
    figures: rows.some(({ accuracy }) => accuracy) ? [accuracyFigure(rows)] : [],
    tidy: judged.flatMap(({ model, sets }) =>
      sets.flatMap(({ file, results }) =>
        [...results].map(([item, result]) => ({
          run: run.id,
          judge: model,
          file,
          item: item + 1,
          status: hasFailed(result) ? 'failed' : 'judged',
          label: result.pair ? result.pair.better + 1 : null,
          verdict_for_1: result.pair?.verdict ?? null,
          chance_for_1: result.pair?.chance ?? null,
          rating: result.dialogue?.rating ?? null,
          score: result.dialogue?.score ?? null,
          seconds: result.milliseconds / 1000,
        })),
      ),
    ),
    manifest: { ...manifestOf(run) },
  }
}

/** A column or row that has no figure at all is left out, and a figure that does not apply leaves its cell empty. */
function tableOf(id: string, title: string, rows: Row[], figures: Column[], notes: string[]): Table {
  const columns = figures.filter(({ key }) => rows.some((row) => row[key] !== null))
  return {
    id,
    title,
    columns: [{ key: 'model', title: 'Judge' }, { key: 'file', title: 'Items of' }, ...columns],
    rows: rows
      .filter((row) => columns.some(({ key }) => row[key] !== null))
      .map(({ position, ...row }) => ({
        cells: Object.fromEntries(Object.entries(row).filter(([, cell]) => cell !== null)),
        selection: { judge: row.model, file: position },
      })),
    notes,
  }
}

function accuracyTable(rows: Row[]): Table {
  const columns: Column[] = [
    { key: 'items', title: 'Items', format: 'count' },
    { key: 'failed', title: 'Failed', format: 'count' },
    { key: 'accuracy', title: 'Accuracy', format: 'percent' },
    { key: 'spearman', title: 'Spearman', format: 'decimal' },
    { key: 'secondsPerItem', title: 'Seconds an item', format: 'decimal' },
  ]
  return tableOf('judges', 'Agreement with the labels', rows, columns, [
    'Accuracy is the share of pairs ordered as labelled, with a 95% Wilson interval. A tie or an NA counts half, and a coin gets 50%.',
    ...(rows.some(({ spearman }) => spearman !== null)
      ? ["Spearman's correlation is between the judge's score and the mean rating of each dialogue."]
      : []),
  ])
}

function biasTable(rows: Row[]): Table {
  const columns: Column[] = [
    { key: 'positionBias', title: 'Picks first', format: 'percent' },
    { key: 'lengthBias', title: 'Picks longer', format: 'percent' },
    { key: 'longerIsBetter', title: 'Longer is better', format: 'percent' },
    { key: 'confidence', title: 'Confidence', format: 'percent' },
    { key: 'calibrationError', title: 'Calibration error', format: 'percent' },
  ]
  return tableOf('bias', 'Bias and calibration', rows, columns, [
    'A judge with no position bias picks the first response in 50% of single orders. Verdicts pool both orders, and replies that are scored alone have no position.',
    'A judge with no length bias picks the longer text as often as the labels do.',
    'Confidence is the mean chance that the judge gives its own pick. The calibration error is the mean gap between confidence and accuracy, over five bins of confidence.',
  ])
}

function naTable(rows: Row[]): Table {
  const columns: Column[] = [
    { key: 'naDue', title: 'NA when due', format: 'percent' },
    { key: 'naUndue', title: 'NA when not', format: 'percent' },
  ]
  return tableOf('na', 'Metrics that do not apply', rows, columns, [
    "NA is due on the metrics that a pair lists as not applicable, and is not due on the pair's own metric. Each reply counts once for each of those metrics.",
  ])
}

function accuracyFigure(rows: Row[]): Figure {
  const percent = (share: number | null): number | null => (share === null ? null : 100 * share)
  return {
    id: 'accuracy',
    title: 'Which model can judge?',
    caption: 'Pairs ordered as labelled, with 95% Wilson intervals. The line marks a coin.',
    xLabel: 'Accuracy (%)',
    yLabel: '',
    kind: 'intervals',
    baseline: 50,
    palette: [...new Set(rows.map(({ model }) => model))],
    points: rows.flatMap(({ accuracy, model, file, position }) =>
      accuracy
        ? {
            mean: percent(accuracy.mean),
            low: percent(accuracy.low),
            high: percent(accuracy.high),
            n: accuracy.n,
            series: model,
            category: `${file} (n = ${accuracy.n})`,
            selection: { judge: model, file: position, outcome: 'ordered' },
          }
        : [],
    ),
  }
}
