import { greatest, sort, union } from 'd3'
import type { Table } from '../../../figures/types.ts'
import type { PoolDiagnostics } from '../../../personas/diagnostics.ts'
import { datasetScopes, estimateOf, pairedDifference, strataOf, usersIn, type Scope } from '../scores/aggregate.ts'
import { baselineMethods, measureNamed } from '../scores/measures.ts'
import { idTapOf, type Results } from '../scores/results.ts'
import { meanOfDefined } from '../scores/user-scores.ts'
import { spoilersOfRank } from '../warnings.ts'
import { intervalNote, metricTitle, scopeColumns, signalNotes } from '../wording.ts'

export const poolColumns = [
  { key: 'personas', title: 'Personas', format: 'count' },
  { key: 'meanCosine', title: 'Mean cosine', format: 'score' },
  { key: 'cosineP10', title: '10th percentile', format: 'score' },
  { key: 'cosineP90', title: '90th percentile', format: 'score' },
  { key: 'nearDuplicates', title: 'Near duplicates', format: 'percent' },
  { key: 'effectiveArms', title: 'Effective arms', format: 'percent' },
  { key: 'silhouette', title: 'Silhouette', format: 'score' },
] satisfies (Table['columns'][number] & { key: keyof PoolDiagnostics })[]

const poolDefinitions =
  'Cosines are between pairs of personas, and near duplicates are pairs at 0.95 or more. Effective arms is the share of personas left after merging those. The silhouette is of k-means with 20 clusters. A pool of more than 1,000 is measured on a seeded sample of 1,000.'

export const poolNotes = [
  poolDefinitions,
  "The ID-TAP paper's pools of 400, from other models and prompts: mean cosine 0.657 to 0.716, under 0.2% near duplicates, 94% to 98% effective arms, silhouette 0.10 to 0.13.",
]

export function poolTable(results: Results, scopes: Scope[], pools: Map<string, PoolDiagnostics>): Table {
  return {
    id: 'pools',
    title: 'Persona pools',
    caption: "How much the personas of a user's pool differ",
    columns: [...scopeColumns(scopes), { key: 'pools', title: 'Pools', format: 'count' }, ...poolColumns],
    rows: scopes.map((scope) => {
      const built = [...union(usersIn(results, scope).map((user) => user.poolId))]
        .map((id) => pools.get(id)!)
        .filter((pool) => pool.personas > 0)
      const means = poolColumns.map(({ key }) => [key, meanOfDefined(built.map((pool) => pool[key]))])
      return { cells: { ...scope, pools: built.length, ...Object.fromEntries(means) }, selection: { ...scope } }
    }),
    notes: ['Means over pools.', poolDefinitions],
  }
}

/** Does ID-TAP gain most where its baselines explore least? Undefined without ID-TAP and a baseline. */
export function marginTable(results: Results): Table | undefined {
  const idTap = idTapOf(results)
  const baselines = results.methods.filter(({ method }) => baselineMethods.includes(method))
  if (!idTap || baselines.length === 0) return undefined
  // Picking the strongest baseline is a ranking.
  const scopes = datasetScopes(results).filter((scope) => spoilersOfRank(results, scope).length === 0)
  const meanOf = (scope: Scope, label: string, metric: 'rougeL' | 'explorationRate'): number | null =>
    estimateOf(strataOf(results, scope, label), metric).mean
  const duelling = [idTap, ...baselines].filter(({ label }) =>
    scopes.some((scope) => meanOf(scope, label, 'explorationRate') !== null),
  )
  return {
    id: 'exploration-margin',
    title: `Exploration rate and the margin of ${idTap.label}`,
    caption: `Each method's exploration rate, and the margin of ${idTap.label} in ROUGE-L over the strongest baseline`,
    columns: [
      ...scopeColumns(scopes),
      ...duelling.map(({ label }) => ({
        key: `exploration:${label}`,
        title: `${label} explores`,
        format: 'percent' as const,
      })),
      { key: 'baseline', title: 'Strongest baseline' },
      { key: 'margin', title: `Margin in ${metricTitle(results, scopes, 'rougeL')}`, format: 'score' },
    ],
    rows: scopes.map((scope) => {
      const baseline = greatest(baselines, ({ label }) => meanOf(scope, label, 'rougeL') ?? -1)!.label
      const rates = duelling.map(({ label }) => [`exploration:${label}`, meanOf(scope, label, 'explorationRate')])
      const margin = pairedDifference(usersIn(results, scope), 'rougeL', idTap.label, baseline).difference
      return {
        cells: { ...scope, ...Object.fromEntries(rates), baseline, margin },
        selection: { ...scope, label: idTap.label, against: baseline, metric: 'rougeL' },
      }
    }),
    notes: [
      intervalNote(results, scopes),
      measureNamed('explorationRate').explanation!,
      `Descriptive: the strongest baseline is picked after the fact, from ${baselines.map(({ label }) => label).join(', ')}.`,
      ...signalNotes(results, scopes, ['rougeL']),
    ],
  }
}

/** Undefined when nothing failed. */
export function failureTable(results: Results): Table | undefined {
  const scopes = datasetScopes(results)
  const rows = scopes.flatMap((scope) =>
    results.methods.flatMap(({ label }) => {
      const causes = strataOf(results, scope, label).flatMap((users) => users.flatMap((scores) => scores.failures))
      return sort(Map.groupBy(causes, String), ([, same]) => -same.length).map(([cause, same]) => ({
        cells: { ...scope, label, cause, answers: same.length },
        selection: { ...scope, label, status: 'failed', cause },
      }))
    }),
  )
  if (rows.length === 0) return undefined
  const columns: Table['columns'] = [
    ...scopeColumns(scopes),
    { key: 'label', title: 'Method' },
    { key: 'cause', title: 'Cause' },
    { key: 'answers', title: 'Answers', format: 'count' },
  ]
  return {
    id: 'failures',
    title: 'Failed answers',
    caption: 'Answers that failed, by method and cause',
    columns,
    rows,
    notes: [],
  }
}
