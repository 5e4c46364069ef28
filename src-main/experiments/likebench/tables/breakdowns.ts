// Likability by metric, by session and by type of profile.
import type { Table } from '../../../figures/types.ts'
import { unrankedNote } from '../../../reports/warnings.ts'
import { metrics as paperMetrics, profileTypes } from '../cohort/types.ts'
import type { NamedMetric } from '../judge/rubrics.ts'
import { spoilersOfRank, type AssistantSummary } from '../scores/summary.ts'
import { feedbackNotes, intervalNote } from '../wording.ts'
import { assistant, column } from './columns.ts'
import { marked, ranked } from './ranking.ts'

export function metricTable(summaries: AssistantSummary[], metrics: NamedMetric[]): Table {
  const extras = metrics.slice(paperMetrics.length).map(({ name }) => name)
  return {
    id: 'metrics',
    title: extras.length > 0 ? 'The metrics' : 'The seven metrics',
    caption: 'Score (1 to 5) of each assistant on each metric, with intervals',
    columns: [
      column('metric', 'Metric'),
      assistant,
      column('score', 'Score', 'decimal'),
      column('profiles', 'Profiles', 'count'),
    ],
    rows: metrics.flatMap(({ id: metric, name }) =>
      summaries.map(({ label, byMetric }) => ({
        cells: { metric: name, assistant: label, score: byMetric[metric], profiles: byMetric[metric].n },
        selection: { assistant: label, metric },
      })),
    ),
    notes: [
      intervalNote,
      ...(extras.length > 0 ? [`Likability leaves out this run's own metrics: ${extras.join(', ')}.`] : []),
    ],
  }
}

/** The paper's layout: a row for each assistant, and a column for each of its metrics. */
export function wideMetricTable(summaries: AssistantSummary[]): Table {
  const rows = ranked(summaries).map(({ label, byMetric, likability }) => ({
    cells: {
      assistant: label,
      ...Object.fromEntries(paperMetrics.map((metric) => [metric, byMetric[metric].mean])),
      likability: likability.mean,
    },
    selection: { assistant: label },
  }))
  return {
    id: 'metrics-by-assistant',
    title: 'Assistants by metric',
    caption: 'Mean score (1 to 5) of each assistant on the seven metrics of likability',
    columns: [
      assistant,
      ...paperMetrics.map((metric) => column(metric, metric[0].toUpperCase() + metric.slice(1), 'decimal')),
      column('likability', 'Likability', 'decimal'),
    ],
    rows: marked(summaries, rows, [...paperMetrics, 'likability']),
    notes: [
      'Means over profiles, with the highest in bold. Likability averages the metrics that applied in each turn, so it is not the mean of these columns.',
      ...(spoilersOfRank(summaries).length > 0 ? [unrankedNote] : []),
      ...feedbackNotes(ranked(summaries)),
    ],
  }
}

export function adaptabilityTable(summaries: AssistantSummary[]): Table {
  return {
    id: 'adaptability',
    title: 'Adaptability',
    caption: 'How likability changes over the sessions: improvement rate (IR), normalised IR and R² of each assistant',
    columns: [
      assistant,
      column('sessions', 'Sessions'),
      column('ir', 'IR a session', 'score'),
      column('normalisedIr', 'Normalised IR', 'decimal'),
      column('r2', 'R²', 'decimal'),
      column('profiles', 'Profiles', 'count'),
    ],
    rows: summaries.flatMap(({ label, adaptability }) =>
      adaptability.map(({ sessions: [session, lastSession], ir, normalisedIr, r2 }) => ({
        cells: { assistant: label, sessions: `${session}–${lastSession}`, ir, normalisedIr, r2, profiles: ir.n },
        selection: { assistant: label, session, lastSession },
      })),
    ),
    notes: [
      "IR is the least-squares slope of session score on session: the mean of the profiles' slopes, with a 95% t interval.",
      "Normalised IR (slope over range) and R² are those of the assistant's mean curve. A flat curve has neither, nor have two sessions, which any line fits.",
    ],
  }
}

export function typeTable(summaries: AssistantSummary[]): Table {
  return {
    id: 'types',
    title: 'Social and anti-social profiles',
    caption: 'Mean, median and quartiles of likability (1 to 5) with social and anti-social profiles',
    columns: [
      assistant,
      column('type', 'Type'),
      column('score', 'Likability', 'decimal'),
      column('q1', 'Lower quartile', 'decimal'),
      column('median', 'Median', 'decimal'),
      column('q3', 'Upper quartile', 'decimal'),
      column('profiles', 'Profiles', 'count'),
    ],
    rows: summaries.flatMap(({ label, byType, quartilesByType }) =>
      profileTypes.map((type) => {
        const { q1 = null, median = null, q3 = null } = quartilesByType[type] ?? {}
        return {
          cells: { assistant: label, type, score: byType[type], q1, median, q3, profiles: byType[type].n },
          selection: { assistant: label, type },
        }
      }),
    ),
    notes: [intervalNote, 'The median and quartiles are those of the profiles’ likability.'],
  }
}
