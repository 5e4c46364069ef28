// The figures that the ID-TAP paper gives in numbers, each with this run's counterpart.
import { greatest, max, range } from 'd3'
import type { Table } from '../../../figures/types.ts'
import type { PoolDiagnostics } from '../../../personas/diagnostics.ts'
import { publishedTable, type PublishedFigure } from '../../../reports/published.ts'
import {
  curveOf,
  datasetScopes,
  estimateOf,
  latencyOf,
  pairedDifference,
  strataOf,
  usersIn,
  type Scope,
} from '../scores/aggregate.ts'
import { contrastConstructions } from '../scores/constructions.ts'
import { idTapOf, type Results } from '../scores/results.ts'
import { spoilersOfRank } from '../warnings.ts'
import { mainMetrics } from './datasets.ts'
import { poolTable } from './diagnostics.ts'

const paperBaselines = ['persona-agent', 'pohf', 'pdo', 'double-ts']

export function besidePaper(results: Results, pools: Map<string, PoolDiagnostics>): Table {
  const idTap = idTapOf(results)?.label
  const figures = results.conditions.flatMap((condition) => {
    const scopes = datasetScopes(results).filter((scope) => scope.condition === condition)
    const ofMethod = idTap === undefined ? [] : [scoreFigures, ablationFigures, timeFigures]
    return [
      ...ofMethod
        .flatMap((of) => of(results, scopes, idTap!))
        .map((figure) => ({ selection: { condition, label: idTap! }, ...figure })),
      ...poolFigures(results, scopes, pools, idTap),
    ].map((figure) => ({ ...figure, condition }))
  })
  return publishedTable(
    'ID-TAP',
    `The paper has a hosted model and seven data sets. A range is over data sets. The baselines here are this run's among ${paperBaselines.join(', ')}.`,
    figures,
  )
}

function scoreFigures(results: Results, scopes: Scope[], idTap: string): PublishedFigure[] {
  const overall = { condition: scopes[0].condition }
  const meanOf = (scope: Scope, label: string, metric = 'rougeL'): number | null =>
    estimateOf(strataOf(results, scope, label), metric).mean
  const own: PublishedFigure = {
    where: '§4.4',
    what: `ROUGE-L of ${idTap}`,
    paper: '0.2228',
    ours: meanOf(overall, idTap),
    format: 'score',
  }
  const baselines = results.methods.flatMap(({ label, method }) => (paperBaselines.includes(method) ? label : []))
  if (baselines.length === 0 || spoilersOfRank(results, overall).length > 0) return [own]

  const leads = (metrics: string[]): string | undefined => {
    const cells = scopes.flatMap((scope) =>
      metrics.flatMap((metric) => {
        const [score, rival] = [meanOf(scope, idTap, metric), max(baselines, (label) => meanOf(scope, label, metric))]
        return score === null || rival === undefined ? [] : score > rival
      }),
    )
    return cells.length > 0 ? `${cells.filter(Boolean).length} of ${cells.length}` : undefined
  }
  const [curve, ...rivals] = [idTap, ...baselines].map((label) =>
    curveOf(strataOf(results, overall, label), 'rougeL', (scores) => scores.byRound).map(({ mean }) => mean ?? 0),
  )
  const behind = range(curve.length).findLast((round) => rivals.some((rival) => rival[round] >= curve[round])) ?? -1
  const strongest = greatest(baselines, (label) => meanOf(overall, label) ?? -1)!
  return [
    own,
    {
      ...own,
      what: `ROUGE-L of the strongest baseline (here ${strongest})`,
      paper: '0.2068',
      ours: meanOf(overall, strongest),
      selection: { ...overall, label: strongest },
    },
    {
      where: '§4.4',
      what: `Cells of the main table in which ${idTap} leads the baselines`,
      paper: '13 of 14',
      ours: leads(mainMetrics),
    },
    {
      where: '§B.4',
      what: `Data sets on which ${idTap} leads the baselines in ROUGE-L`,
      paper: '7 of 7',
      ours: leads(['rougeL']),
    },
    {
      where: 'Figure 2',
      what: `Round from which ${idTap} stays ahead of the baselines`,
      paper: 'about 4',
      ours: behind + 1 < curve.length ? behind + 2 : 'never',
    },
  ]
}

function ablationFigures(results: Results, scopes: Scope[], idTap: string): PublishedFigure[] {
  const full = results.options.get(idTap) ?? {}
  /** The method that differs from ID-TAP in just these options. */
  const variant = (changes: Record<string, unknown>): string | undefined =>
    results.methods.find(({ label, method }) => {
      const [own, wanted] = [results.options.get(label) ?? {}, { ...full, ...changes }]
      return method === 'id-tap' && Object.keys({ ...own, ...wanted }).every((key) => own[key] === wanted[key])
    })?.label
  const noWarmStart = variant({ warmStart: false })
  const contrasts = [
    ['Gain in ROUGE-L over a random challenger', '0.005 to 0.020', idTap, variant({ challenger: 'random' })],
    [
      'Gain from neural history',
      '0.010 on LongLaMP, 0 on PrefEval',
      noWarmStart,
      variant({ warmStart: false, neuralHistory: false }),
    ],
    ['Further gain from the warm start', '0.007 to 0.009 on LongLaMP, 0 on PrefEval', idTap, noWarmStart],
  ] as const
  return contrasts.flatMap(([what, paper, label, against]): PublishedFigure[] => {
    if (label === undefined || against === undefined) return []
    const ours = scopes.map(
      (scope) => pairedDifference(usersIn(results, scope), 'rougeL', label, against).difference.mean,
    )
    const selection = { condition: scopes[0].condition, label, against, metric: 'rougeL' }
    return [{ where: 'Table 2', what, paper, ours, format: 'score', selection }]
  })
}

function timeFigures(results: Results, scopes: Scope[], idTap: string): PublishedFigure[] {
  const times =
    results.run.source === 'live' ? scopes.flatMap((scope) => latencyOf(strataOf(results, scope, idTap)) ?? []) : []
  const parts = [
    ['algorithm', `Seconds a round in the algorithm of ${idTap}`, '0.065 to 0.571, with 100 personas', 'score'],
    ['total', 'Seconds a round, end to end', '0.95 to 3.15', 'decimal'],
    ['share', "The algorithm's share of a round", '7% to 22%', 'percent'],
  ] as const
  return parts.map(([key, what, paper, format]) => ({
    where: '§4.5',
    what,
    paper,
    format,
    ours: times.map((time) => time[key]),
  }))
}

function poolFigures(
  results: Results,
  scopes: Scope[],
  pools: Map<string, PoolDiagnostics>,
  idTap: string | undefined,
): PublishedFigure[] {
  const [{ condition }] = scopes
  const { rows } = poolTable(results, scopes, pools)
  const parts = [
    ['meanCosine', 'Mean cosine between personas', '0.657 to 0.716', 'score'],
    ['nearDuplicates', 'Pairs that are near duplicates', 'under 0.20%', 'percent'],
    ['effectiveArms', 'Effective arms', '94.4% to 98.2%', 'percent'],
    ['silhouette', 'Silhouette of 20 clusters', '0.097 to 0.125', 'score'],
  ] as const
  const changes = contrastConstructions(results, 'explorationRate', pools).filter(
    ({ scope, label }) => scope.condition === condition && label === idTap,
  )
  return [
    ...parts.map(([key, what, paper, format]) => {
      const ours = rows.map(({ cells }) => cells[key] as number | null)
      return { where: '§B.5', what, paper, format, ours, selection: { condition } }
    }),
    {
      where: 'Table 8',
      what: `Largest change in the exploration rate of ${idTap} between constructions, in points`,
      paper: '1.5',
      ours: max(changes, ({ difference }) => 100 * Math.abs(difference.mean!)),
      format: 'decimal',
      selection: { condition, label: idTap! },
    },
  ]
}
