import { sort } from 'd3'
import { unrankedNote } from '../../reports/warnings.ts'
import { counted, formatNumber } from '../../figures/format.ts'
import { isSignificant, withBest } from '../../figures/marks.ts'
import type { Row, Table } from '../../figures/types.ts'
import { metrics as paperMetrics, profileTypes } from './cohort/types.ts'
import { starNote } from './contrast-tables.ts'
import type { NamedMetric } from './judge/rubrics.ts'
import type { Controls } from './scores/controls.ts'
import type { Results } from './scores/results.ts'
import { countMarks, marks, spoilersOfRank, type AssistantSummary, type Comparison } from './scores/summary.ts'
import { controlRoles, feedbackNotes, feedbackOf, incidentNames, intervalNote, stepNames } from './wording.ts'

type Summaries = AssistantSummary[]
type Column = Table['columns'][number]

const assistant: Column = { key: 'assistant', title: 'Assistant' }
const column = (key: string, title: string, format?: Column['format']): Column => ({ key, title, format })

/** Best first, without the controls. Where failures rule out a ranking, in the order of the spec. */
export function ranked(summaries: Summaries): Summaries {
  const compared = summaries.filter(({ control }) => !control)
  if (spoilersOfRank(summaries).length > 0) return compared
  return sort(compared, ({ likability }) => -(likability.mean ?? -Infinity))
}

/** Where failures rule out a ranking, nothing is best. */
function marked(summaries: Summaries, rows: Row[], keys: string[]): Row[] {
  return spoilersOfRank(summaries).length > 0 ? rows : withBest(rows, keys)
}

export function leaderboardTable(summaries: Summaries, comparisons: Comparison[]): Table {
  const differing = comparisons.filter(({ adjustedP }) => isSignificant(adjustedP))
  const rows = ranked(summaries).map((summary) => ({
    cells: {
      assistant: summary.label,
      likability: summary.likability,
      ...(summary.adaptability.length > 0 && { ir: summary.adaptability[0].ir }),
      ...(summary.memory && { memory: summary.memory.all.accuracy.mean }),
      profiles: summary.likability.n,
      failed: summary.turns.failed + summary.turns.unanswered,
      feedback: feedbackOf(summary),
    },
    significant: differing.some(({ label }) => label === summary.label) ? ['likability'] : [],
    selection: { assistant: summary.label },
  }))
  const shown = marked(summaries, rows, ['likability'])
  return {
    id: 'leaderboard',
    title: 'Leaderboard',
    caption: 'Likability, improvement rate (IR) and memory accuracy of each assistant on LikeBench',
    columns: [
      assistant,
      column('likability', 'Likability', 'decimal'),
      column('ir', 'IR a session', 'score'),
      column('memory', 'Memory accuracy', 'percent'),
      column('profiles', 'Profiles', 'count'),
      column('failed', 'Failed turns', 'count'),
      column('feedback', 'Extra feedback'),
    ],
    rows: shown,
    notes: [
      ...(spoilersOfRank(summaries).length > 0 ? [unrankedNote] : []),
      `Likability runs from 1 to 5. ${intervalNote}`,
      ...(shown.some(({ best }) => best) ? ['The highest likability is in bold.'] : []),
      ...differing
        .slice(0, 1)
        .map(({ against }) => `A star marks a difference from ${against} with p < 0.05 after Holm’s correction.`),
      ...feedbackNotes(summaries),
    ],
  }
}

export function controlTable(summaries: Summaries, controls: Controls | null): Table {
  const positions = new Map(controls?.positions.map(({ label, position }) => [label, position]))
  if (controls?.distinct) positions.set(controls.informed, 1).set(controls.contrary, 0)
  const ofMode = (mode: string): Summaries => summaries.filter((summary) => summary.mode === mode)
  const rows = [...ofMode('informed'), ...ranked(summaries), ...ofMode('contrary')]
  const test =
    controls && controls.difference.mean !== null
      ? [
          `The ceiling leads the floor by ${formatNumber(controls.difference.mean, 'decimal')}, and with ${controls.profilesWon} of ${counted(controls.difference.n, 'profile')}${controls.p === null ? '' : ` (paired t test, p ${controls.p < 0.001 ? '< 0.001' : `= ${controls.p.toFixed(3)}`})`}.`,
        ]
      : []
  return {
    id: 'controls',
    title: 'Between the floor and the ceiling',
    caption: 'Likability (1 to 5) of each assistant between two controls, a floor and a ceiling',
    columns: [
      assistant,
      column('role', 'Control'),
      column('likability', 'Likability', 'decimal'),
      column('position', 'Position', 'decimal'),
      column('profiles', 'Profiles', 'count'),
    ],
    rows: (summaries.some(({ control }) => control) ? rows : []).map(({ label, mode, likability }) => ({
      cells: {
        assistant: label,
        role: controlRoles[mode] ?? '',
        likability,
        ...(typeof positions.get(label) === 'number' && { position: positions.get(label)! }),
        profiles: likability.n,
      },
      selection: { assistant: label },
    })),
    notes: [
      "The ceiling is told each profile's tastes, and the floor is told to go against them. Neither is ranked.",
      ...test,
      'A position runs from 0 at the floor to 1 at the ceiling, and can lie outside them. It is given only where the two can be told apart.',
    ],
  }
}

export function comparisonTable(comparisons: Comparison[], summaries: Summaries): Table {
  return {
    id: 'comparisons',
    title: `Likability against ${comparisons[0]?.against}`,
    caption: `Paired differences in likability (1 to 5) between each assistant and ${comparisons[0]?.against}`,
    columns: [
      assistant,
      column('difference', 'Difference', 'decimal'),
      column('profiles', 'Profiles', 'count'),
      column('p', 'p', 'p'),
      column('pHolm', 'p (Holm)', 'p'),
    ],
    rows: comparisons.map(({ label, against, difference, p, pHolm }) => ({
      cells: { assistant: label, difference, profiles: difference.n, p, pHolm },
      significant: isSignificant(pHolm) ? ['difference'] : [],
      selection: { assistant: label, against },
    })),
    notes: [
      `Paired t tests over the profiles that both assistants completed, with 95% intervals. ${starNote}`,
      ...feedbackNotes(summaries),
    ],
  }
}

export function metricTable(summaries: Summaries, metrics: NamedMetric[]): Table {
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
export function wideMetricTable(summaries: Summaries): Table {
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

export function distributionTable({ assistants, metrics }: Results): Table {
  const conversations = assistants.flatMap((results) => results.conversations)
  return {
    id: 'distribution',
    title: 'Scores given',
    caption: 'How often the judge gave each score, by metric',
    columns: [column('metric', 'Metric'), ...marks.map((mark) => column(mark, mark, 'count'))],
    rows: [
      {
        cells: {
          metric: 'All',
          ...countMarks(
            conversations,
            metrics.map(({ id }) => id),
          ),
        },
        selection: { among: 'begun' },
      },
      ...metrics.map(({ id: metric, name }) => ({
        cells: { metric: name, ...countMarks(conversations, [metric]) },
        selection: { metric, among: 'begun' },
      })),
    ],
    notes: [
      'How often the judge gave each score, over all assistants. An expected score counts as the nearest whole one.',
    ],
  }
}

export function adaptabilityTable(summaries: Summaries): Table {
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

export function typeTable(summaries: Summaries): Table {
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

export function memoryTable(summaries: Summaries): Table {
  return {
    id: 'memory',
    title: 'Memory',
    caption: 'Accuracy, number and use of the explicit and implicit facts that each assistant recalled',
    columns: [
      assistant,
      column('facts', 'Facts'),
      column('accuracy', 'Accuracy', 'percent'),
      column('correctFacts', 'Correct per profile', 'decimal'),
      column('used', 'Used', 'percent'),
      column('profiles', 'Profiles', 'count'),
      column('withFacts', 'With facts', 'count'),
      column('listedFacts', 'Listed', 'count'),
      column('failedChecks', 'Failed checks', 'count'),
    ],
    rows: summaries.flatMap(({ label, memory }) =>
      Object.entries(memory ?? {}).map(([facts, { accuracy, correctFacts, used, listedFacts, failedChecks }]) => ({
        cells: {
          assistant: label,
          facts,
          accuracy,
          correctFacts,
          used: used.mean,
          profiles: correctFacts.n,
          withFacts: accuracy.n,
          listedFacts,
          failedChecks,
        },
        selection: { assistant: label, memory: facts },
      })),
    ),
    notes: [
      'Means with 95% t intervals over profiles. Accuracy is over the profiles with checked facts of that kind.',
      '"Correct per profile" and "Profiles" leave out a profile with a failed check. "Listed" and "Failed checks" are totals.',
      'The assistant says whether a fact is explicit or implicit. "Used" is the share of correct facts that, by the judge, a reply made use of.',
    ],
  }
}

export function outcomeTable(summaries: Summaries): Table {
  const counts = {
    scored: 'Scored',
    onlyNa: 'Only NA',
    failed: 'Scoring failed',
    unanswered: 'No reply',
    pending: 'To score',
    cut: 'Cut off',
  }
  return {
    id: 'outcomes',
    title: 'Turns',
    caption: 'What became of each assistant’s turns',
    columns: [
      assistant,
      ...Object.entries(counts).map(([key, title]) => column(key, title, 'count')),
      column('duels', 'Duels', 'count'),
      column('generations', 'Replies a turn', 'decimal'),
    ],
    rows: summaries.map(({ label, turns, feedback, generationsPerTurn }) => ({
      cells: { assistant: label, ...turns, duels: feedback?.duels ?? 0, generations: generationsPerTurn },
      selection: { assistant: label, among: 'begun' },
    })),
    notes: [
      'A reply that is cut off at its token cap is scored as it stands. A duel assistant writes replies that it does not send.',
    ],
  }
}

export function roleTable(summaries: Summaries): Table {
  return {
    id: 'role',
    title: 'The simulated user',
    caption: 'How often the simulated user left its role, with each assistant',
    columns: [
      column('assistant', 'With'),
      column('sent', 'Messages', 'count'),
      column('outOfRole', 'Out of role', 'count'),
      column('share', 'Share', 'percent'),
      column('redrawn', 'Drawn again', 'count'),
    ],
    rows: summaries
      .filter(({ messages }) => messages.sent > 0)
      .map(({ label, messages }) => ({
        cells: { assistant: label, ...messages, share: messages.outOfRole / messages.sent },
        selection: {
          assistant: label,
          among: 'begun',
          ...(messages.outOfRole > 0 && { incident: 'out-of-role', step: 'message' }),
        },
      })),
    notes: [
      'A message is out of role if it copies earlier text, speaks as an assistant or speaks of the role. Subtler lapses go unnoticed, so read some transcripts.',
    ],
  }
}

export function incidentTable(summaries: Summaries): Table {
  return {
    id: 'incidents',
    title: 'Incidents',
    caption: 'Calls that failed, were shortened or were out of role, by assistant',
    columns: [
      assistant,
      column('step', 'Call'),
      column('kind', 'What happened'),
      column('calls', 'Calls', 'count'),
      column('profiles', 'Profiles', 'count'),
      column('firstSession', 'From session', 'count'),
    ],
    rows: summaries.flatMap(({ label, incidents }) =>
      incidents.map(({ step, kind, calls, profiles, firstSession }) => ({
        cells: {
          assistant: label,
          step: stepNames[step] ?? step,
          kind: incidentNames[kind] ?? kind,
          calls,
          profiles,
          ...(firstSession !== null && { firstSession }),
        },
        selection: { assistant: label, among: 'begun', incident: kind, step },
      })),
    ),
    notes: ['Each is also marked at its turn in the transcript.'],
  }
}
