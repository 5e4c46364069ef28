// How the judge, the assistants and the simulated user behaved while the run was played.
import type { Table } from '../../../figures/types.ts'
import type { Results } from '../scores/results.ts'
import { countMarks, marks, type AssistantSummary } from '../scores/summary.ts'
import { incidentNames, stepNames } from '../wording.ts'
import { assistant, column } from './columns.ts'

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

export function outcomeTable(summaries: AssistantSummary[]): Table {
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

export function roleTable(summaries: AssistantSummary[]): Table {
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

export function incidentTable(summaries: AssistantSummary[]): Table {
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
