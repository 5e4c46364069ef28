// The figures of the LikeBench paper (arXiv 2512.13077), beside the same measures of a run.
import { greatest } from 'd3'
import type { Table } from '../../figures/types.ts'
import { publishedTable } from '../../reports/published.ts'
import type { ProfileGain } from './scores/dynamic-profile.ts'
import type { SelfBias } from './scores/self-bias.ts'
import type { AssistantSummary } from './scores/summary.ts'

export function likebenchPublished(summaries: AssistantSummary[], gains: ProfileGain[], biases: SelfBias[]): Table {
  const compared = summaries.filter(({ control }) => !control)
  const best = greatest(compared, ({ likability }) => likability.mean ?? undefined)
  const ofWindow = (first: number, last: number): AssistantSummary['adaptability'] =>
    compared.flatMap(({ adaptability }) =>
      adaptability.filter(({ sessions }) => sessions[0] === first && sessions[1] === last),
    )
  const memories = compared.flatMap(({ memory }) => memory ?? [])
  const ofMemory = (
    kind: 'all' | 'explicit' | 'implicit',
    key: 'accuracy' | 'correctFacts' | 'used',
  ): (number | null)[] => memories.map((memory) => memory[kind][key].mean)
  return publishedTable(
    'LikeBench',
    'It ran five large models with 50 profiles, in 10 sessions of 5 turns. A range in this run spans its assistants, without the controls.',
    [
      {
        where: '§5.2',
        what: 'Highest likability',
        paper: '3.94 (GPT-5)',
        ours: best?.likability.mean,
        format: 'decimal',
      },
      {
        where: '§5.3, Table 3',
        what: 'IR in sessions 3–6',
        paper: 'Below 0 for all',
        ours: ofWindow(3, 6).map(({ ir }) => ir.mean),
        format: 'score',
      },
      {
        where: '§5.3, Table 3',
        what: 'R² in sessions 3–6',
        paper: 'Above 0.7',
        ours: ofWindow(3, 6).map(({ r2 }) => r2),
        format: 'decimal',
      },
      {
        where: '§5.3, Table 3',
        what: 'IR in sessions 6–10',
        paper: '0.038 (GPT-5)',
        ours: ofWindow(6, 10).map(({ ir }) => ir.mean),
        format: 'score',
      },
      {
        where: 'Abstract',
        what: 'Memory accuracy',
        paper: '86% (DeepSeek R1), 93% (Qwen3)',
        ours: ofMemory('all', 'accuracy'),
        format: 'percent',
      },
      {
        where: 'Abstract',
        what: 'Facts per profile',
        paper: '17 (DeepSeek R1), 43 (Qwen3)',
        ours: ofMemory('all', 'correctFacts'),
        format: 'decimal',
      },
      {
        where: '§5.4, Figure 5',
        what: 'Accuracy of implicit facts',
        paper: '93% (Qwen3), 98% (GPT-5)',
        ours: ofMemory('implicit', 'accuracy'),
        format: 'percent',
      },
      {
        where: '§5.4, Figure 5',
        what: 'Explicit facts used',
        paper: '80% to 100% (GPT-5)',
        ours: ofMemory('explicit', 'used'),
        format: 'percent',
      },
      {
        where: '§5.4, Figure 5',
        what: 'Implicit facts used',
        paper: 'Almost 100% (GPT-5)',
        ours: ofMemory('implicit', 'used'),
        format: 'percent',
      },
      {
        where: '§B.1',
        what: 'Change with a dynamic profile',
        paper: '2.25% (Claude Sonnet 4), 2.95% (GPT-5)',
        ours: gains.map(({ relative }) => relative),
        format: 'percent',
      },
      {
        where: '§A',
        what: 'Rank of the judge’s own model',
        paper: '4 of 5 (Claude 3.7 Sonnet)',
        ours: biases.map(({ own }) => own.rank),
        format: 'count',
      },
    ],
  )
}
