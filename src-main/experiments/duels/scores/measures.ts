// What a report says of each method: the stored metrics, and the figures that follow from those and from the costs.
import { metrics, textMetrics } from '../../../metrics/index.ts'
import type { Measure } from '../../../metrics/types.ts'
import type { Run } from '../../../store/runs.ts'

const derived: Measure[] = [
  {
    name: 'normalisedRougeL',
    title: 'Normalised ROUGE-L',
    format: 'score',
    unit: 'best method = 1',
    range: [0, 1],
    explanation: "Normalised ROUGE-L is each query's score over that of the best compared method.",
    rewardedBy: 'rouge',
  },
  {
    name: 'regret',
    title: 'Regret',
    format: 'score',
    role: 'secondary',
    range: [-1, 1],
    explanation: "Regret is the pool's best ROUGE-L minus the returned response's.",
    rewardedBy: 'rouge',
  },
]

const costs: Measure[] = [
  { name: 'generationsPerQuery', title: 'Generations per query', format: 'decimal', role: 'caveat' },
  {
    name: 'explorationRate',
    title: 'Exploration rate',
    format: 'percent',
    role: 'cost',
    range: [0, 1],
    explanation: "Exploration rate is a user's distinct challengers over duels played.",
  },
  { name: 'duelsPerQuery', title: 'Duels per query', format: 'decimal', role: 'cost' },
  { name: 'algorithmMsPerRound', title: 'Algorithm ms per round', format: 'decimal', role: 'cost' },
  {
    name: 'modelMsPerRound',
    title: 'Model ms per round',
    format: 'decimal',
    role: 'cost',
    explanation: "Model time is the servers' time for the calls that a method needed, whether live or stored.",
  },
  { name: 'modelMsPerQuery', title: 'Model ms per query', format: 'decimal', role: 'cost' },
]

/** The built-in ones, in the order of the tables' columns, where ROUGE-L comes first. */
export function measures(): Measure[] {
  return [metrics[0], ...derived, ...metrics.slice(1), ...textMetrics, ...costs]
}

/** Any other name is that of a module. */
export function measureNamed(name: string): Measure {
  return measures().find((measure) => measure.name === name) ?? { name, title: name, format: 'score' }
}

/** Whether more is known to be better. A module's metric may be a length or a perplexity. */
export function hasDirection(name: string): boolean {
  return measures().some((measure) => measure.name === name)
}

/** The metrics that a run's answers were scored on. */
export function metricsOf({ manifest }: Run): Measure[] {
  const own = (manifest.metrics ?? []).map(({ name, isMain }): Measure => ({
    ...measureNamed(name),
    ...(isMain && { role: 'main' }),
  }))
  return [...metrics, ...own]
}

/** The names of the run's measures that have one of the roles. */
export function measuresIn(run: Run, ...roles: NonNullable<Measure['role']>[]): string[] {
  const [first, ...rest] = metricsOf(run)
  const [caveats, others] = [rest.filter(({ role }) => role === 'caveat'), rest.filter(({ role }) => role !== 'caveat')]
  return [first, ...derived, ...others, ...caveats, ...costs].flatMap(({ name, role = 'main' }) =>
    roles.includes(role) ? name : [],
  )
}

/** What ID-TAP's margin is measured over. Any other method is a contender. */
export const baselineMethods = ['naive', 'random', 'persona-agent', 'knockout', 'double-ts', 'pdo', 'pohf']

/** A ceiling: shown, but never ranked, tested or used to normalise. */
export const ceilingMethod = 'oracle'
