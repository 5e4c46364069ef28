import { corrected, paired } from '../../statistics/comparisons.ts'
import { cohenKappa } from '../../statistics/inference.ts'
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
import { championShare, generationsOf, isSide, medianSeconds, pairsOf, shareOf, valuesOf } from './measures.ts'
import type { PairRecord, ParticipantRecord } from './records.ts'

type Records = ParticipantRecord[]

const labelsOf = ({ conditions }: Design): string[] => conditions.map(({ label }) => label)

export function blindScores(records: Records, condition: string): number[] {
  return valuesOf(
    records.map((record) => pairsOf(record, 'test', condition)),
    championShare,
  )
}

export function blindTestTable(design: Design, records: Records): Table {
  const scores = labelsOf(design).map((condition) => blindScores(records, condition))
  const tests = corrected(scores.map((shares) => ({ p: signFlipP(shares.map((share) => share - 0.5)) })))
  return {
    id: 'blind-test',
    title: 'Blind test: adapted against naive',
    columns: [
      { key: 'condition', title: 'Condition' },
      { key: 'n', title: 'n', format: 'count' },
      { key: 'preferred', title: 'Adapted preferred', format: 'percent' },
      { key: 'p', title: 'p (Holm)', format: 'p' },
      { key: 'generations', title: 'Generations', format: 'decimal' },
      ...['Won', 'Tied', 'Lost', 'Skipped', 'Failed'].map((title) => ({
        key: title.toLowerCase(),
        title,
        format: 'count' as const,
      })),
    ],
    rows: labelsOf(design).map((condition, index) => {
      const pairs = records.flatMap((record) => pairsOf(record, 'test', condition))
      const count = (counts: (pair: PairRecord) => boolean): number => pairs.filter(counts).length
      const cells = {
        condition,
        n: scores[index].length,
        preferred: shareEstimate(scores[index]),
        p: tests[index].adjustedP,
        generations: generationsOf(records, 'test', condition),
        won: count(({ verdict }) => verdict === 'champion'),
        tied: count(({ verdict }) => verdict === 'tie'),
        lost: count(({ verdict }) => verdict === 'challenger'),
        skipped: count(({ choice }) => choice === 'skip'),
        failed: count(({ choice }) => choice === null),
      }
      return { cells, selection: { condition } }
    }),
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
  const labels = labelsOf(design)
  const tests = labels.flatMap((a, index) =>
    labels.slice(index + 1).map((b) => ({ name: `${a} minus ${b}`, ...compare(a, b) })),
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
    rows: corrected(tests).map(({ name, difference, adjustedP }) => ({
      cells: { name, n: difference.n, difference, p: adjustedP },
      selection: {},
    })),
    notes: [
      design.assignment === 'within'
        ? 'Exact sign-flip tests over participants, with 95% t intervals where their differences vary.'
        : "Welch's t tests between groups of participants. Where neither group varies, p is from an exact permutation test, and there is no interval.",
    ],
  }
}

export function choicesTable(design: Design, records: Records): Table {
  const wasAsked = ({ choice }: PairRecord): boolean => choice !== null
  return {
    id: 'choices',
    title: 'Choices while adapting',
    columns: [
      { key: 'condition', title: 'Condition' },
      { key: 'pairs', title: 'Pairs', format: 'count' },
      { key: 'ties', title: 'Tied', format: 'count' },
      { key: 'skips', title: 'Skipped', format: 'count' },
      { key: 'failed', title: 'Failed', format: 'count' },
      { key: 'generations', title: 'Generations', format: 'decimal' },
      { key: 'left', title: 'Left chosen', format: 'percent' },
      { key: 'time', title: 'Response time (s)', format: 'decimal' },
      { key: 'wait', title: 'Wait (s)', format: 'decimal' },
    ],
    rows: labelsOf(design).map((condition) => {
      const groups = records.map((record) => pairsOf(record, 'adapt', condition))
      const asked = groups.flat().filter(wasAsked)
      const cells = {
        condition,
        pairs: groups.flat().length,
        ties: asked.filter(({ choice }) => choice === 'tie').length,
        skips: asked.filter(({ choice }) => choice === 'skip').length,
        failed: groups.flat().length - asked.length,
        generations: generationsOf(records, 'adapt', condition),
        left: shareEstimate(
          valuesOf(
            groups,
            shareOf(
              ({ choice }) => choice === 'left',
              ({ choice }) => isSide(choice),
            ),
          ),
        ),
        time: boundedEstimate(valuesOf(groups, medianSeconds('choiceMilliseconds')), 0, Infinity),
        wait: boundedEstimate(valuesOf(groups, medianSeconds('waitMilliseconds')), 0, Infinity).mean,
      }
      return { cells, selection: { condition } }
    }),
    notes: [
      'Sides are random, so "left chosen" far from 50% shows a bias of position. Generations are per prompt, without those made only to look ahead.',
      "Times are means of the participants' medians, without pairs shown again after an interruption. The wait is from a choice to the next pair.",
    ],
  }
}

export function agreementTable(records: Records): Table {
  const phases = { adapt: 'Adapting', test: 'Blind test' } as const
  const bothChose = ({ choice, judged }: PairRecord): boolean => isSide(choice) && isSide(judged)
  return {
    id: 'agreement',
    title: 'People and the model judge',
    columns: [
      { key: 'phase', title: 'Phase' },
      { key: 'pairs', title: 'Pairs', format: 'count' },
      { key: 'undecided', title: 'Judge undecided', format: 'count' },
      { key: 'failed', title: 'Judge failed', format: 'count' },
      { key: 'n', title: 'n', format: 'count' },
      { key: 'agreement', title: 'Agreement', format: 'percent' },
      { key: 'kappa', title: "Cohen's kappa", format: 'decimal' },
    ],
    rows: (['adapt', 'test'] as const).map((phase) => {
      const groups = records.map((record) => pairsOf(record, phase).filter(({ judged }) => judged !== null))
      const judged = groups.flat().filter((pair) => pair.judged !== 'failed')
      const shares = valuesOf(
        groups,
        shareOf((pair) => pair.choice === pair.judged, bothChose),
      )
      const cells = {
        phase: phases[phase],
        pairs: groups.flat().length,
        undecided: judged.filter((pair) => pair.judged === 'tie').length,
        failed: groups.flat().length - judged.length,
        n: shares.length,
        agreement: shareEstimate(shares),
        kappa: cohenKappa<string | null>(
          judged.map((pair) => pair.choice),
          judged.map((pair) => pair.judged),
        ),
      }
      return { cells, selection: {} }
    }),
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
        const values = members.map(({ answers }) => answers[index]).filter((answer) => typeof answer === 'number')
        return {
          cells: { question: text, condition, n: values.length, agreement: boundedEstimate(values, 1, scalePoints) },
          selection: { condition },
        }
      }),
    ),
    notes: [`From 1, strongly disagree, to ${scalePoints}, strongly agree.`],
  }
}
