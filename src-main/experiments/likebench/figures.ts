import type { Figure } from '../../figures/types.ts'
import { profileTypes, type ProfileType } from './cohort/types.ts'
import { likabilityAxis as scale, memoryFigures, type Framer } from './memory-figures.ts'
import type { Results } from './scores/results.ts'
import type { AssistantSummary, Comparison } from './scores/summary.ts'
import { ranked } from './tables/ranking.ts'
import { controlRoles, feedbackNotes } from './wording.ts'

export function likebenchFigures(results: Results, summaries: AssistantSummary[], comparisons: Comparison[]): Figure[] {
  const counts = [...new Set(summaries.map(({ likability }) => likability.n))].sort((a, b) => a - b)
  const n = counts.length > 1 ? `${counts[0]} to ${counts.at(-1)}` : counts[0]
  const means = `Means with 95% intervals over profiles (n = ${n}).`
  const typeName = (type: ProfileType): string =>
    `${type} (n = ${Math.max(...summaries.map((summary) => summary.byType[type].n))})`
  const frame: Framer = (id, title, caption, xLabel, yLabel = '') => ({
    id,
    title,
    caption: [caption, ...feedbackNotes(summaries)].join(' '),
    xLabel,
    yLabel,
    palette: summaries.map(({ label }) => label),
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
          category: typeName(type),
          selection: { assistant: label, type },
        })),
      ),
    },
    {
      ...frame(
        'type-quartiles',
        'Spread of likability by profile type',
        'Each box spans the quartiles of the profiles’ likability, with the median marked. Whiskers reach the least and the greatest.',
        scale,
      ),
      kind: 'boxes',
      boxes: profileTypes.flatMap((type) =>
        summaries.flatMap(({ label, quartilesByType: { [type]: quartiles } }) =>
          quartiles
            ? { ...quartiles, series: label, category: typeName(type), selection: { assistant: label, type } }
            : [],
        ),
      ),
    },
    ...memoryFigures(results, summaries, frame),
  ]
  return figures.filter(hasMarks)
}

function hasMarks(figure: Figure): boolean {
  if ('panels' in figure) return figure.panels.some(hasMarks)
  if ('points' in figure) return figure.points.some(({ mean }) => mean !== null)
  return ('dots' in figure && figure.dots.length > 0) || ('boxes' in figure && figure.boxes.length > 0)
}
