import type { Figure } from '../../figures/types.ts'
import { profileTypes } from './cohort/types.ts'
import { likability } from './scores/likability.ts'
import { memoryScore, type MemoryScore } from './scores/memory.ts'
import { isComplete, type Results } from './scores/results.ts'
import type { AssistantSummary, Comparison } from './scores/summary.ts'
import { ranked } from './tables.ts'
import { controlRoles, feedbackNotes } from './wording.ts'

const scale = 'Likability (1 to 5)'

export function likebenchFigures(results: Results, summaries: AssistantSummary[], comparisons: Comparison[]): Figure[] {
  const counts = [...new Set(summaries.map(({ likability }) => likability.n))].sort((a, b) => a - b)
  const n = counts.length > 1 ? `${counts[0]} to ${counts.at(-1)}` : counts[0]
  const means = `Means with 95% intervals over profiles (n = ${n}).`
  const frame = (id: string, title: string, caption: string, xLabel: string, yLabel = ''): Omit<Figure, 'kind'> => ({
    id,
    title,
    caption: [caption, ...feedbackNotes(summaries)].join(' '),
    xLabel,
    yLabel,
    palette: summaries.map(({ label }) => label),
  })
  const memoryFigure = (
    id: string,
    title: string,
    xLabel: string,
    xOf: (score: MemoryScore) => number | null,
  ): Figure => ({
    ...frame(
      id,
      title,
      `One dot for each ${results.design.seeds.length > 1 ? 'assistant, profile and seed' : 'assistant and profile'}.`,
      xLabel,
      scale,
    ),
    kind: 'scatter',
    dots: results.assistants.flatMap(({ spec: { label }, conversations }) =>
      conversations.flatMap((conversation) => {
        const memory = isComplete(results.design, conversation) ? memoryScore(conversation.memory) : null
        const [x, y] = [memory && xOf(memory), likability(conversation.turns)]
        const { id: profile, name } = conversation.profile
        const selection = { assistant: label, profile, seed: conversation.seed, memory: 'all' }
        return x === null || y === null ? [] : [{ x, y, series: label, title: `${label} with ${name}`, selection }]
      }),
    ),
  })

  const figures: Figure[] = [
    {
      ...frame('likability', 'Likability by assistant', means, scale),
      kind: 'intervals',
      points: [...ranked(summaries), ...summaries.filter(({ control }) => control)].map(
        ({ label, mode, control, likability }) => ({
          ...likability,
          series: label,
          category: control ? `${label} (${controlRoles[mode]})` : label,
          selection: { assistant: label },
        }),
      ),
    },
    {
      ...frame(
        'differences',
        `Difference from ${comparisons[0]?.against}`,
        'Paired means with 95% intervals over profiles.',
        'Difference in likability',
      ),
      kind: 'intervals',
      baseline: 0,
      points: comparisons.map(({ label, against, difference }) => ({
        ...difference,
        series: label,
        category: label,
        selection: { assistant: label, against },
      })),
    },
    {
      ...frame(
        'by-metric',
        'Score by metric',
        `${means} A profile with only NA on a metric is left out of it.`,
        'Score (1 to 5)',
      ),
      kind: 'intervals',
      points: results.metrics.flatMap(({ id: metric, name }) =>
        summaries.map(({ label, byMetric }) => ({
          ...byMetric[metric],
          series: label,
          category: name,
          selection: { assistant: label, metric },
        })),
      ),
    },
    {
      ...frame(
        'by-session',
        'Likability by session',
        `${means} Dashed lines are least-squares trends.`,
        'Session',
        scale,
      ),
      kind: 'lines',
      points: summaries.flatMap(({ label, bySession }) =>
        bySession.map((point, at) => ({
          ...point,
          series: label,
          x: at + 1,
          selection: { assistant: label, session: at + 1 },
        })),
      ),
      trends: summaries.flatMap(({ label, adaptability: [all] }) =>
        typeof all?.slope === 'number' ? [{ series: label, slope: all.slope, intercept: all.intercept! }] : [],
      ),
    },
    {
      ...frame('by-turn', 'Likability by turn within a session', means, 'Turn', scale),
      kind: 'lines',
      points: summaries.flatMap(({ label, byTurn }) =>
        byTurn.map((point, at) => ({
          ...point,
          series: label,
          x: at + 1,
          selection: { assistant: label, turn: at + 1 },
        })),
      ),
    },
    {
      ...frame(
        'by-type',
        'Social against anti-social profiles',
        'Means with 95% intervals over the profiles of each type.',
        scale,
      ),
      kind: 'intervals',
      points: profileTypes.flatMap((type) =>
        summaries.map(({ label, byType }) => ({
          ...byType[type],
          series: label,
          category: `${type} (n = ${Math.max(...summaries.map((summary) => summary.byType[type].n))})`,
          selection: { assistant: label, type },
        })),
      ),
    },
    memoryFigure(
      'memory-accuracy',
      'Memory accuracy against likability',
      'Recalled facts that are correct (%)',
      ({ accuracy }) => (accuracy === null ? null : 100 * accuracy),
    ),
    memoryFigure(
      'memory-facts',
      'Correct facts against likability',
      'Correct facts recalled',
      ({ correct }) => correct,
    ),
  ]
  return figures.filter((figure) =>
    'points' in figure ? figure.points.some(({ mean }) => mean !== null) : 'dots' in figure && figure.dots.length > 0,
  )
}
