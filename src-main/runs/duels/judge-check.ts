import { sum } from 'd3'
import { rouge } from '../../analysis/rouge.ts'
import { proportion } from '../../analysis/statistics.ts'
import { modelJudge } from '../../duels/judges/model.ts'
import type { Estimate, Exhibit, Table } from '../../figures/types.ts'
import { randomFor, seedFor, shuffled } from '../../foundation/random.ts'
import type { Gateway } from '../../models/types.ts'
import { responseCall } from '../../personas/responder.ts'
import type { JudgeCheck } from '../kind.ts'
import { responseOf, responseSettings } from './responses.ts'
import { referenceFor } from './subject.ts'
import type { Unit } from './units.ts'

/** Two texts to judge against a reference. */
interface CheckPair {
  unit: Unit
  reference: string
  texts: [string, string]
}

/** The index of the text chosen in each order, or null where the judge failed. */
interface Judged extends CheckPair {
  straight: number | null
  swapped: number | null
}

/** Of each kind. Their texts are stored with the table, which every dashboard reads. */
const keptPairs = 50

export function judgeModels(units: Unit[]): string[] {
  const names = units.flatMap(({ condition }) => [condition.models.judge, condition.models.evaluator])
  return [...new Set(names.filter((name) => name !== undefined))]
}

/** The distinct queries that the check uses, spread over the users of the first condition. */
export function checkItems(units: Unit[]): { unit: Unit; query: number }[] {
  const sampled = units.filter(({ condition }) => condition === units[0].condition)
  const items = sampled.flatMap((unit) => unit.user.queries.map((_, query) => ({ unit, query })))
  return items.sort((a, b) => a.query - b.query).slice(0, units[0].spec.judgeCheckPairs)
}

/** Null where no model judges. */
export async function checkDuelJudges(gateway: Gateway, units: Unit[]): Promise<JudgeCheck | null> {
  const models = judgeModels(units)
  if (models.length === 0 || units[0].spec.judgeCheckPairs === 0) return null
  const drafted = await Promise.all(
    checkItems(units).map(({ unit, query }, index) => ordinaryPair(gateway, unit, query, index)),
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
    warnings: rows.flatMap(({ cells }) => warningsFor(cells.judge, cells)),
    table: { ...checkTable, rows },
  }
}

function warningsFor(judge: string, { plain, swap, failed }: ReturnType<typeof measures>): string[] {
  const doubts = [
    (plain.low ?? 0) <= 0.5 && 'it does not reliably pick a passage of the reference over another response',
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

async function ordinaryPair(gateway: Gateway, unit: Unit, query: number, index: number): Promise<CheckPair | null> {
  const { input } = unit.user.queries[query]
  const recorded = unit.user.recorded?.queries[query].responses
  const draft = async (side: number): Promise<string | null> => {
    const call = responseCall({ ...responseSettings(unit), input, history: [], keywords: [] }, null)
    return responseOf(
      await gateway.generate({ ...call, purpose: 'check response', seed: seedFor('check', index, side) }),
    ).text
  }
  const reference = await referenceFor(gateway, unit, query)
  const [a, b] = recorded ? shuffled(recorded, randomFor('check', index)) : await Promise.all([draft(0), draft(1)])
  return reference && a && b && a !== b ? { unit, reference, texts: [a, b] } : null
}

function plainPair(pair: CheckPair): CheckPair {
  const characters = Array.from(pair.reference)
  return { ...pair, texts: [characters.slice(0, Math.ceil(characters.length * 0.75)).join(''), pair.texts[0]] }
}

async function judgePair(gateway: Gateway, model: string, pair: CheckPair): Promise<Judged> {
  const judge = modelJudge(gateway, {
    owner: pair.unit.owner,
    model,
    purpose: 'judge check',
    reference: pair.reference,
    bothOrders: false,
  })
  const [straight, swapped] = await Promise.all(
    [0, 1].map(async (first) => {
      const { choice } = await judge.compare({ round: 0, first: pair.texts[first], second: pair.texts[1 - first] })
      return choice === 'none' ? null : choice === 'first' ? first : 1 - first
    }),
  )
  return { ...pair, straight, swapped }
}

function exhibitOf({ reference, texts, straight, swapped }: Judged, title: string, labels: string[]): Exhibit {
  const fate = (side: number, chosen: number | null): string =>
    chosen === null ? 'no verdict' : chosen === side ? 'chosen' : 'not chosen'
  return {
    title,
    context: [{ label: 'Reference', text: reference }],
    judged: texts.map((text, side) => {
      const [first, second] = side === 0 ? [straight, swapped] : [swapped, straight]
      return {
        label: labels[side],
        text,
        verdict: `Shown first: ${fate(side, first)}. Shown second: ${fate(side, second)}.`,
      }
    }),
  }
}

function measures(
  ordinary: Judged[],
  plain: Judged[],
): Record<'failed' | 'first' | 'swap' | 'longer' | 'rouge' | 'plain', Estimate> {
  const share = (values: number[]): Estimate => proportion(sum(values), values.length)
  const answered = (pairs: Judged[]): Judged[] =>
    pairs.filter(({ straight, swapped }) => straight !== null && swapped !== null)
  /** How often the text with the higher value wins, over the pairs whose values differ. */
  const favours = (pairs: Judged[], value: (text: string, pair: Judged) => number): Estimate =>
    share(
      answered(pairs).flatMap((pair) => {
        const [a, b] = pair.texts.map((text) => value(text, pair))
        return a === b ? [] : [(Number(pair.straight === Number(b > a)) + Number(pair.swapped === Number(b > a))) / 2]
      }),
    )
  const rougeL = (text: string, { reference, unit }: Judged): number =>
    rouge(reference, text, { stem: true, tokenizer: unit.source.tokenizer }).rougeL.f
  return {
    failed: share(
      [...ordinary, ...plain].map(
        ({ straight, swapped }) => (Number(straight === null) + Number(swapped === null)) / 2,
      ),
    ),
    first: share(
      answered(ordinary).map(({ straight, swapped }) => (Number(straight === 0) + Number(swapped === 1)) / 2),
    ),
    swap: share(answered(ordinary).map(({ straight, swapped }) => Number(straight === swapped))),
    longer: favours(ordinary, (text) => text.length),
    rouge: favours(ordinary, rougeL),
    plain: favours(plain, (text, pair) => Number(text === pair.texts[0])),
  }
}
