import { corrected, paired } from '../../statistics/comparisons.ts'
import { cohenKappa } from '../../statistics/inference.ts'
import { tabulate, type TitledCells } from '../../figures/columns.ts'
import type { Table } from '../../figures/types.ts'
import { scalePoints, type Design } from '../design.ts'
import {
  boundedEstimate,
  compareBetween,
  compareWithin,
  shareEstimate,
  signFlipP,
  type Comparison,
} from './inference.ts'
import {
  agreementShare,
  championShare,
  generationsOf,
  leftShare,
  measured,
  medianSeconds,
  pairsOf,
  selectionOf,
  valuesOf,
  type Measure,
  type Timing,
} from './measures.ts'
import type { PairRecord, ParticipantRecord } from './records.ts'

type Records = ParticipantRecord[]

/** A cell that counts the pairs whose field has this value. */
function countOf<Field extends keyof PairRecord>(
  title: string,
  pairs: PairRecord[],
  field: Field,
  value: PairRecord[Field],
): TitledCells[string] {
  return [title, pairs.filter((pair) => pair[field] === value).length, 'count']
}

const countOfPairs: Measure = (pairs) => pairs.length || null

/** The n participants of a row. Where n is 0, the row counts only pairs, and so opens those who had any. */
function behind(records: Records, groups: PairRecord[][], measure: Measure): Records {
  return measured(records, groups, valuesOf(groups, measure).length > 0 ? measure : countOfPairs)
}

const labelsOf = ({ conditions }: Design): string[] => conditions.map(({ label }) => label)

export function blindScores(records: Records, condition: string): number[] {
  return valuesOf(
    records.map((record) => pairsOf(record, 'test', condition)),
    championShare,
  )
}

/** Those who have a share in this condition's blind test. */
export function blindTested(records: Records, condition: string): Records {
  return records.filter((record) => blindScores([record], condition).length > 0)
}

export function blindTestTable(design: Design, records: Records): Table {
  const scores = labelsOf(design).map((condition) => blindScores(records, condition))
  const tests = corrected(scores.map((shares) => ({ p: signFlipP(shares.map((share) => share - 0.5)) })))
  const rows = labelsOf(design).map((condition, index) => {
    const pairs = records.flatMap((record) => pairsOf(record, 'test', condition))
    const cells: TitledCells = {
      condition: ['Condition', condition],
      n: ['n', scores[index].length, 'count'],
      preferred: ['Adapted preferred', shareEstimate(scores[index]), 'percent'],
      p: ['p (Holm)', tests[index].adjustedP, 'p'],
      generations: ['Generations', generationsOf(records, 'test', condition), 'decimal'],
      won: countOf('Won', pairs, 'verdict', 'champion'),
      tied: countOf('Tied', pairs, 'verdict', 'tie'),
      lost: countOf('Lost', pairs, 'verdict', 'challenger'),
      skipped: countOf('Skipped', pairs, 'choice', 'skip'),
      failed: countOf('Failed', pairs, 'choice', null),
    }
    const groups = records.map((record) => pairsOf(record, 'test', condition))
    return { cells, selection: selectionOf(behind(records, groups, championShare), { condition, phase: 'test' }) }
  })
  return {
    id: 'blind-test',
    title: 'Blind test: adapted against naive',
    ...tabulate(rows),
    notes: [
      'The mean over n participants of the share of held-out prompts on which they chose the adapted reply, with its 95% interval: Wilson’s where the shares are all the same or each is 0 or 1, and t otherwise.',
      'A tie counts half; skipped and failed pairs count for nothing. p is from an exact sign-flip test of a share of 50%. The last five columns count pairs.',
      'Generations are the replies that a method read per prompt to arrive at its own. The naive reply is one, so a method that picks among several can win without having learned anything.',
    ],
  }
}

export function comparisonTable(design: Design, records: Records): Table {
  function compare(a: string, b: string): Comparison {
    const shareUnder = (condition: string) => (record: ParticipantRecord) => blindScores([record], condition).at(0)
    return design.assignment === 'within'
      ? compareWithin(...paired(records, shareUnder(a), shareUnder(b)))
      : compareBetween(blindScores(records, a), blindScores(records, b))
  }
  const compared = (a: string, b: string): Records =>
    design.assignment === 'within'
      ? blindTested(blindTested(records, a), b)
      : [...blindTested(records, a), ...blindTested(records, b)]
  const labels = labelsOf(design)
  const tests = labels.flatMap((a, index) =>
    labels.slice(index + 1).map((b) => ({ name: `${a} minus ${b}`, counted: compared(a, b), ...compare(a, b) })),
  )
  return {
    id: 'comparisons',
    title: 'Conditions compared in the blind test',
    columns: [
      { key: 'name', title: 'Comparison' },
      { key: 'n', title: 'n', format: 'count' },
      { key: 'difference', title: 'Difference in share', format: 'percent' },
      { key: 'p', title: 'p (Holm)', format: 'p' },
    ],
    rows: corrected(tests).map(({ name, counted, difference, adjustedP }) => ({
      cells: { name, n: difference.n, difference, p: adjustedP },
      selection: selectionOf(difference.n > 0 ? counted : [], { phase: 'test' }),
    })),
    notes: [
      design.assignment === 'within'
        ? 'Exact sign-flip tests over participants, with 95% t intervals where their differences vary.'
        : "Welch's t tests between groups of participants. Where neither group varies, p is from an exact permutation test, and there is no interval.",
    ],
  }
}

export function choicesTable(design: Design, records: Records): Table {
  const rows = labelsOf(design).map((condition) => {
    const groups = records.map((record) => pairsOf(record, 'adapt', condition))
    const pairs = groups.flat()
    const seconds = (field: Timing) => boundedEstimate(valuesOf(groups, medianSeconds(field)), 0, Infinity)
    const cells: TitledCells = {
      condition: ['Condition', condition],
      pairs: ['Pairs', pairs.length, 'count'],
      ties: countOf('Tied', pairs, 'choice', 'tie'),
      skips: countOf('Skipped', pairs, 'choice', 'skip'),
      failed: countOf('Failed', pairs, 'choice', null),
      generations: ['Generations', generationsOf(records, 'adapt', condition), 'decimal'],
      left: ['Left chosen', shareEstimate(valuesOf(groups, leftShare)), 'percent'],
      time: ['Response time (s)', seconds('choiceMilliseconds'), 'decimal'],
      wait: ['Wait (s)', seconds('waitMilliseconds').mean, 'decimal'],
    }
    return { cells, selection: selectionOf(measured(records, groups, countOfPairs), { condition, phase: 'adapt' }) }
  })
  return {
    id: 'choices',
    title: 'Choices while adapting',
    ...tabulate(rows),
    notes: [
      'Sides are random, so "left chosen" far from 50% shows a bias of position. Generations are per prompt, without those made only to look ahead.',
      "Times are means of the participants' medians, without pairs shown again after an interruption. The wait is from a choice to the next pair.",
    ],
  }
}

export function agreementTable(records: Records): Table {
  const phases = { adapt: 'Adapting', test: 'Blind test' } as const
  const rows = (['adapt', 'test'] as const).map((phase) => {
    const groups = records.map((record) => pairsOf(record, phase).filter(({ judged }) => judged !== null))
    const pairs = groups.flat()
    const answered = pairs.filter(({ judged }) => judged !== 'failed')
    const [people, judges] = [answered.map(({ choice }) => choice), answered.map(({ judged }) => judged)]
    const shares = valuesOf(groups, agreementShare)
    const cells: TitledCells = {
      phase: ['Phase', phases[phase]],
      pairs: ['Pairs', pairs.length, 'count'],
      undecided: countOf('Judge undecided', pairs, 'judged', 'tie'),
      failed: countOf('Judge failed', pairs, 'judged', 'failed'),
      n: ['n', shares.length, 'count'],
      agreement: ['Agreement', shareEstimate(shares), 'percent'],
      kappa: ["Cohen's kappa", cohenKappa<string | null>(people, judges), 'decimal'],
    }
    return { cells, selection: selectionOf(behind(records, groups, agreementShare), { phase }) }
  })
  return {
    id: 'agreement',
    title: 'People and the model judge',
    ...tabulate(rows),
    notes: [
      'The judge is asked in both orders, and is undecided if it contradicts itself.',
      'Agreement is the mean over n participants on the pairs where both chose a side; chance is 50%. Kappa pools all pairs, with ties as a third category.',
    ],
  }
}

export function questionsTable(design: Design, records: Records): Table {
  const isBetween = design.assignment === 'between'
  const groups = isBetween
    ? labelsOf(design).map((condition) => ({
        condition,
        members: records.filter(({ conditions }) => conditions.includes(condition)),
      }))
    : [{ condition: '', members: records }]
  return {
    id: 'questions',
    title: 'Closing questions',
    columns: [
      { key: 'question', title: 'Statement' },
      ...(isBetween ? [{ key: 'condition', title: 'Condition' }] : []),
      { key: 'n', title: 'n', format: 'count' },
      { key: 'agreement', title: 'Agreement', format: 'decimal' },
    ],
    rows: design.questions.flatMap(({ kind, text }, index) =>
      (kind === 'scale' ? groups : []).map(({ condition, members }) => {
        const answered = members.filter(({ answers }) => typeof answers[index] === 'number')
        const values = answered.map(({ answers }) => Number(answers[index]))
        return {
          cells: { question: text, condition, n: values.length, agreement: boundedEstimate(values, 1, scalePoints) },
          selection: selectionOf(answered),
        }
      }),
    ),
    notes: [`From 1, strongly disagree, to ${scalePoints}, strongly agree.`],
  }
}
