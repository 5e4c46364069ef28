import type { Estimate, Figure, Panel } from '../../figures/types.ts'
import { likability } from './scores/likability.ts'
import { memoryScore } from './scores/memory.ts'
import { isComplete, type Results } from './scores/results.ts'
import type { AssistantSummary } from './scores/summary.ts'

export type Framer = (
  id: string,
  title: string,
  caption: string,
  xLabel: string,
  yLabel?: string,
) => Pick<Figure, 'id' | 'title' | 'caption' | 'xLabel' | 'yLabel' | 'palette'>

export const likabilityAxis = 'Likability (1 to 5)'

/** `measure` is the name of a conversation's figure, and `summed` that of its mean. */
const measures = [
  {
    measure: 'accuracy',
    summed: 'accuracy',
    title: 'Accuracy',
    axis: 'Recalled facts that are correct (%)',
    factor: 100,
  },
  { measure: 'correct', summed: 'correctFacts', title: 'Correct facts', axis: 'Correct facts recalled', factor: 1 },
  { measure: 'used', summed: 'used', title: 'Use', axis: 'Correct facts used in a reply (%)', factor: 100 },
] as const
const [accuracy, correct] = measures

function times(factor: number, { mean, low, high, n }: Estimate): Estimate {
  const scaled = (value: number | null): number | null => (value === null ? null : value * factor)
  return { mean: scaled(mean), low: scaled(low), high: scaled(high), n }
}

export function memoryFigures(results: Results, summaries: AssistantSummary[], frame: Framer): Figure[] {
  const tested = summaries.flatMap(({ memory, ...summary }) => (memory ? { ...summary, memory } : []))

  const byAssistant = [accuracy, correct].map(({ measure, summed, title, axis, factor }): Panel => ({
    ...frame(`memory-likability-${measure}`, title, '', axis, likabilityAxis),
    kind: 'scatter',
    dots: tested.flatMap(({ label, memory, likability: { mean: y } }) => {
      const x = times(factor, memory.all[summed]).mean
      const selection = { assistant: label, memory: 'all', measure }
      return x === null || y === null ? [] : { x, y, series: label, title: label, selection }
    }),
  }))
  const byKind = measures.map(({ measure, summed, title, axis, factor }): Panel => ({
    ...frame(`memory-kinds-${measure}`, title, '', axis),
    kind: 'intervals',
    points: (['explicit', 'implicit'] as const).flatMap((kind) =>
      tested.map(({ label, memory }) => ({
        ...times(factor, memory[kind][summed]),
        series: label,
        category: kind,
        selection: { assistant: label, memory: kind, measure },
      })),
    ),
  }))
  const dot = results.design.seeds.length > 1 ? 'assistant, profile and seed' : 'assistant and profile'
  const byProfile = (id: string, title: string, { measure, axis, factor }: (typeof measures)[number]): Figure => ({
    ...frame(id, title, `One dot for each ${dot}.`, axis, likabilityAxis),
    kind: 'scatter',
    dots: results.assistants.flatMap(({ spec: { label }, conversations }) =>
      conversations
        .filter((conversation) => isComplete(results.design, conversation))
        .flatMap(({ profile, seed, memory, turns }) => {
          const [x, y] = [memoryScore(memory)?.[measure] ?? null, likability(turns)]
          const selection = { assistant: label, profile: profile.id, seed, memory: 'all' }
          const title = `${label} with ${profile.name}`
          return x === null || y === null ? [] : { x: factor * x, y, series: label, title, selection }
        }),
    ),
  })

  return [
    {
      ...frame(
        'memory-likability',
        'Memory against likability',
        'One dot for each assistant, at its means over profiles.',
        '',
      ),
      kind: 'panels',
      panels: byAssistant,
    },
    {
      ...frame(
        'memory-kinds',
        'Explicit against implicit memory',
        'Means with 95% intervals over profiles. An explicit fact was stated by the user, and an implicit one inferred. The assistant says which a fact is, and the judge whether it is correct and was used.',
        '',
      ),
      kind: 'panels',
      panels: byKind,
    },
    byProfile('memory-accuracy', 'Memory accuracy against likability', accuracy),
    byProfile('memory-facts', 'Correct facts against likability', correct),
  ]
}
