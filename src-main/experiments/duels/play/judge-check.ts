import { rouge } from '../../../metrics/rouge/rouge.ts'
import type { Estimate, Exhibit, Table } from '../../../figures/types.ts'
import { withPrompts } from '../../../foundation/prompts.ts'
import { randomFor, seedFor, shuffled } from '../../../foundation/random.ts'
import { agreementWith, biasesOf, duelSides, judgeDuelPair, shareOf, type JudgedPair } from '../../../judges/check.ts'
import type { Judging } from '../../../judges/judging.ts'
import { thinkingTokensOf, withThinking } from '../../../models/thinking.ts'
import type { Gateway } from '../../../models/types.ts'
import { responseCall } from '../../../personas/responder.ts'
import type { JudgeCheck } from '../../../runs/kind.ts'
import { judgeSettings } from './model-judge.ts'
import { responseOf, responseSettings } from './responses.ts'
import { referenceFor } from './subject.ts'
import type { TrialGroup } from './trial-groups.ts'

/** Two texts to judge against a reference. */
interface CheckPair {
  group: TrialGroup
  query: number
  reference: string
  texts: [string, string]
}

type Judged = CheckPair & JudgedPair

/** Of each kind. Their texts are stored with the table. */
const keptPairs = 50

export function judgeModels(groups: TrialGroup[]): string[] {
  const names = groups.flatMap(({ condition }) => [condition.models.judge, condition.models.evaluator])
  return [...new Set(names.filter((name) => name !== undefined))]
}

/** The distinct queries that the check uses, spread over the users of the first condition. */
export function checkItems(groups: TrialGroup[]): { group: TrialGroup; query: number }[] {
  const sampled = groups.filter(({ condition }) => condition === groups[0].condition)
  const items = sampled.flatMap((group) => group.user.queries.map((_, query) => ({ group, query })))
  return items.sort((a, b) => a.query - b.query).slice(0, groups[0].spec.judgeCheckPairs)
}

/** Null where no model judges. */
export function checkDuelJudges(gateway: Gateway, groups: TrialGroup[]): Promise<JudgeCheck | null> {
  return withPrompts(groups[0].condition.prompts, () => check(gateway, groups))
}

async function check(gateway: Gateway, groups: TrialGroup[]): Promise<JudgeCheck | null> {
  const models = judgeModels(groups)
  if (models.length === 0 || groups[0].spec.judgeCheckPairs === 0) return null
  const drafted = await Promise.all(
    checkItems(groups).map(({ group, query }, index) => ordinaryPair(gateway, group, query, index)),
  )
  const ordinary = drafted.filter((pair) => pair !== null)
  const plain = ordinary.map(plainPair)

  const rows = []
  for (const model of models) {
    const [onOrdinary, onPlain] = await Promise.all(
      [ordinary, plain].map((pairs) => Promise.all(pairs.map((pair) => judgePair(gateway, model, pair)))),
    )
    const exhibits = [
      ...onOrdinary
        .slice(0, keptPairs)
        .map((pair, at) => exhibitOf(pair, `Ordinary pair ${at + 1}`, ['One response', 'Another response'])),
      ...onPlain
        .slice(0, keptPairs)
        .map((pair, at) => exhibitOf(pair, `Plain pair ${at + 1}`, ['Passage of the reference', 'Response'])),
    ]
    rows.push({ cells: { judge: model, ...measures(onOrdinary, onPlain) }, exhibits })
  }
  return {
    warnings: rows.flatMap(({ cells }) => warningsFor(cells.judge, groups[0].spec.judging, cells)),
    table: { ...checkTable, rows },
  }
}

function warningsFor(judge: string, judging: Judging, { plain, swap, failed }: ReturnType<typeof measures>): string[] {
  const doubts = [
    (plain.low ?? 0) <= 0.5 && 'it does not reliably pick a passage of the reference over another response',
    // Probabilities are pooled over both orders, which cancels this.
    judging === 'text' &&
      swap.mean !== null &&
      swap.mean <= 0.5 &&
      'on ordinary pairs it changes its mind half the time or more when the sides are swapped',
  ].filter((doubt) => doubt !== false)
  return [
    doubts.length > 0 &&
      `The judge check cannot tell ${judge} from a coin: ${doubts.join(', and ')}. Do not trust its verdicts or win rates; use a stronger judge.`,
    (failed.mean ?? 0) > 0.1 &&
      `${judge} gave no valid verdict in over a tenth of the judge check. Raise contextTokens, or use another judge.`,
  ].filter((warning) => warning !== false)
}

const checkTable: Omit<Table, 'rows'> = {
  id: 'judge-check',
  title: 'Judge check',
  columns: [
    { key: 'judge', title: 'Judge' },
    ...Object.entries({
      failed: 'Failed',
      first: 'Picks first',
      swap: 'Agrees under swap',
      longer: 'Picks longer',
      rouge: 'Agrees with ROUGE-L',
      plain: 'Plain pairs right',
    }).map(([key, title]) => ({ key, title, format: 'percent' as const })),
  ],
  notes: [
    'Each pair is judged in both orders, and is the unit of the 95% Wilson intervals. A coin gets 50% in every column but the first.',
    'An ordinary pair is two responses to one query. A plain pair is the first three quarters of the reference against one of them.',
  ],
}

async function ordinaryPair(
  gateway: Gateway,
  group: TrialGroup,
  query: number,
  index: number,
): Promise<CheckPair | null> {
  const { input } = group.user.queries[query]
  const recorded = group.user.recorded?.queries[query].responses
  const draft = async (side: number): Promise<string | null> => {
    const call = responseCall({ ...responseSettings(group), input, history: [], keywords: [] }, null)
    return responseOf(
      await gateway.generate({ ...call, purpose: 'check response', seed: seedFor('check', index, side) }),
    ).text
  }
  const reference = await referenceFor(gateway, group, query)
  const [a, b] = recorded ? shuffled(recorded, randomFor('check', index)) : await Promise.all([draft(0), draft(1)])
  return reference && a && b && a !== b ? { group, query, reference, texts: [a, b] } : null
}

function plainPair(pair: CheckPair): CheckPair {
  const characters = Array.from(pair.reference)
  return { ...pair, texts: [characters.slice(0, Math.ceil(characters.length * 0.75)).join(''), pair.texts[0]] }
}

async function judgePair(gateway: Gateway, model: string, pair: CheckPair): Promise<Judged> {
  const settings = { ...judgeSettings(pair.group, pair.query, pair.reference), model, purpose: 'judge check' }
  const { spec, condition } = pair.group
  const thinking = thinkingTokensOf(spec.thinking, model === condition.models.judge ? 'judge' : 'evaluator')
  return { ...pair, ...(await judgeDuelPair(withThinking(gateway, thinking), settings, pair.texts)) }
}

function exhibitOf(pair: Judged, title: string, labels: string[]): Exhibit {
  return { title, context: [{ label: 'Reference', text: pair.reference }], judged: duelSides(pair, pair.texts, labels) }
}

function measures(
  ordinary: Judged[],
  plain: Judged[],
): Record<'failed' | 'first' | 'swap' | 'longer' | 'rouge' | 'plain', Estimate> {
  const rougeLead = ({ reference, texts, group }: Judged): number => {
    const [a, b] = texts.map(
      (text) => rouge(reference, text, { stem: true, tokenizer: group.source.tokenizer }).rougeL.f,
    )
    return a - b
  }
  return {
    failed: shareOf([...ordinary, ...plain].map(({ verdict }) => Number(verdict === null))),
    ...biasesOf(ordinary),
    rouge: agreementWith(ordinary, rougeLead),
    plain: agreementWith(plain, ({ texts }) => Number(texts[0] !== texts[1])),
  }
}
