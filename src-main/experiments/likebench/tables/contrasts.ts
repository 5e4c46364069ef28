// The paired tests that set one assistant, or one judge, against another.
import { tabulate } from '../../../figures/columns.ts'
import { isSignificant } from '../../../figures/marks.ts'
import type { Table } from '../../../figures/types.ts'
import type { ProfileGain } from '../scores/dynamic-profile.ts'
import type { SelfBias } from '../scores/self-bias.ts'
import type { AssistantSummary, Comparison } from '../scores/summary.ts'
import { feedbackNotes } from '../wording.ts'
import { assistant, column } from './columns.ts'

const starNote = 'A star marks p < 0.05 after Holm’s correction.'

export function comparisonTable(comparisons: Comparison[], summaries: AssistantSummary[]): Table {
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

export function dynamicProfileTable(gains: ProfileGain[]): Table {
  const rows = gains.map(({ label, against, plain, dynamic, difference, relative, adjustedP }) => ({
    cells: {
      assistant: ['Assistant', label],
      plain: ['Without', plain, 'decimal'],
      dynamic: ['With', dynamic, 'decimal'],
      difference: ['Difference', difference, 'decimal'],
      relative: ['Change', relative, 'percent'],
      adjustedP: ['p (Holm)', adjustedP, 'p'],
      profiles: ['Profiles', difference.n, 'count'],
    },
    significant: isSignificant(adjustedP) ? ['difference'] : [],
    selection: { assistant: label, against },
  })) satisfies Parameters<typeof tabulate>[0]
  return {
    id: 'dynamic-profile',
    title: 'With and without a dynamic profile',
    caption: 'Likability (1 to 5) of each model with and without the Dynamic User Profile',
    ...tabulate(rows),
    notes: [
      `Each is set against the plain assistant with the same model and settings, on the profiles that both completed, by a paired t test with a 95% interval. ${starNote}`,
    ],
  }
}

export function selfBiasTable(biases: SelfBias[], summaries: AssistantSummary[]): Table {
  const rows = biases.map(({ label, otherJudge, own, other, bias, adjustedP }) => ({
    cells: {
      assistant: ['Assistant', label],
      own: ['By itself', own.likability, 'decimal'],
      ownRank: ['Rank', own.rank, 'count'],
      otherJudge: ['Other judge', otherJudge],
      other: ['By the other', other.likability, 'decimal'],
      otherRank: ['Rank there', other.rank, 'count'],
      bias: ['Self-bias', bias, 'decimal'],
      adjustedP: ['p (Holm)', adjustedP, 'p'],
      profiles: ['Profiles', bias.n, 'count'],
    },
    significant: isSignificant(adjustedP) ? ['bias'] : [],
    // The other run's failures can leave out profiles that this run would open.
    ...(summaries.some((each) => each.label === label && each.likability.n === bias.n) && {
      selection: { assistant: label },
    }),
  })) satisfies Parameters<typeof tabulate>[0]
  const runs = [...new Set(biases.map(({ otherRun }) => otherRun))]
  const settings = [...new Set(biases.flatMap(({ otherSettings }) => otherSettings))]
  return {
    id: 'self-bias',
    title: 'Self-bias of the judge',
    caption: 'Whether a judge favours its own model, against a second judge that scored the same conversations',
    ...tabulate(rows),
    notes: [
      `Self-bias is an assistant's lead in likability over those on other models when its own model judges, minus that lead under the other judge. A judge that is kinder to all has none, but one that spreads its scores more widely seems to favour whoever leads. Paired t tests over profiles, with 95% intervals. ${starNote}`,
      `The second judge of these conversations is that of run ${runs.join(', ')}.`,
      ...(settings.length > 0
        ? [`The judges also differ in ${settings.join(', ')}, whose effect is part of the figure.`]
        : []),
      ...(biases.some(({ isMutual }) => isMutual)
        ? ['Where the only rivals are on the other judge’s model, the figure is the sum of both judges’ biases.']
        : []),
    ],
  }
}
