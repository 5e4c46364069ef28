// Where each assistant stands: among the others, and between the controls.
import { counted, formatNumber } from '../../../figures/format.ts'
import { isSignificant } from '../../../figures/marks.ts'
import type { Table } from '../../../figures/types.ts'
import { unrankedNote } from '../../../reports/warnings.ts'
import type { Controls } from '../scores/controls.ts'
import { spoilersOfRank, type AssistantSummary, type Comparison } from '../scores/summary.ts'
import { controlRoles, feedbackNotes, feedbackOf, intervalNote } from '../wording.ts'
import { assistant, column } from './columns.ts'
import { marked, ranked } from './ranking.ts'

export function leaderboardTable(summaries: AssistantSummary[], comparisons: Comparison[]): Table {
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

export function controlTable(summaries: AssistantSummary[], controls: Controls | null): Table {
  const positions = new Map(controls?.positions.map(({ label, position }) => [label, position]))
  if (controls?.distinct) positions.set(controls.informed, 1).set(controls.contrary, 0)
  const ofMode = (mode: string): AssistantSummary[] => summaries.filter((summary) => summary.mode === mode)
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
