// What the demo prints: one comparison, one response before and after, and where the rest is.
import { formatNumber, printable } from '../figures/format.ts'
import type { Estimate } from '../figures/types.ts'
import { terminalTable } from '../reports/formats/terminal.ts'
import { reportOf, runDocument } from '../runs/report.ts'
import type { Database } from '../store/database.ts'
import { pageOfAnswers, readAnswerText, type AnswerText } from '../store/inspection.ts'
import { listUserAnswers } from '../store/results.ts'
import type { Run } from '../store/runs.ts'

/** The part of a duel run's JSON that is shown. */
interface Scores {
  methods: { label: string; rougeL: Estimate }[]
  comparisons: { label: string; difference: Estimate }[]
}

const baseline = 'naive'
const width = 80

/** `lab` is the option that further commands need to find this lab, if any. */
export function demoSummary(db: Database, run: Run, lab: string): string {
  const { title, provenance, warnings } = reportOf(db, run)
  const { methods, comparisons } = runDocument(db, run, { against: baseline }) as unknown as Scores
  const ranked = comparisons.toSorted((a, b) => (b.difference.mean ?? -1) - (a.difference.mean ?? -1))
  const scoreOf = (wanted: string): Estimate => methods.find(({ label }) => label === wanted)!.rougeL
  const table = terminalTable({
    id: 'demo',
    title: 'How near to what the user wrote is each method’s response?',
    columns: [
      { key: 'label', title: 'Method' },
      { key: 'score', title: 'ROUGE-L', format: 'score' },
      { key: 'difference', title: `Gain over ${baseline} [95% interval]`, format: 'score' },
    ],
    rows: [
      ...ranked.map(({ label, difference }) => ({ cells: { label, score: scoreOf(label).mean, difference } })),
      { cells: { label: baseline, score: scoreOf(baseline).mean } },
    ],
    notes: [],
  })
  return [
    [title, provenance, ...warnings.map((warning) => `Warning: ${warning}`)].map((text) => wrapped(text)).join('\n'),
    `${table}\n${wrapped(`${baseline} uses no persona. ROUGE-L also decides the duels, which favours the methods that duel.`)}`,
    example(db, run, ranked[0].label),
    `Every table:        npm run lab -- report ${run.id}${lab}\nFigures and duels:  npm run demo -- --open${run.source === 'live' ? '' : ' --recorded'}${lab}`,
  ].join('\n\n')
}

/** The method's largest gain among the queries on which both responses are whole. */
function example(db: Database, run: Run, label: string): string {
  const page = { against: baseline, offset: 0, limit: 200 }
  for (const { trialId, condition, dataset, user, seed, query } of pageOfAnswers(
    db,
    run.id,
    { label },
    { ...page, order: 'ahead' },
  ).answers) {
    const [naive] = pageOfAnswers(
      db,
      run.id,
      { label: baseline, dataset, user, seed, query },
      { ...page, order: 'user' },
    ).answers
    const [before, after] = [naive.trialId, trialId].map((id) => readAnswerText(db, id, query)!)
    const cutShort = (id: string): number | undefined =>
      listUserAnswers(db, run.id, { condition, dataset, user }).find(
        (each) => each.trialId === id && each.query === query,
      )!.scores.cutShort
    if (!isWhole(before, cutShort(naive.trialId)) || !isWhole(after, cutShort(trialId))) continue
    const scored = ({ rougeL }: AnswerText): string => `ROUGE-L ${formatNumber(rougeL, 'score')}`
    const parts = {
      [`${user} asked`]: after.input,
      [`Before: ${baseline}, ${scored(before)}`]: before.text!,
      [`After: ${label}, ${scored(after)}`]: after.text!,
      Reference: after.reference!,
    }
    const quoted = Object.entries(parts).map(([heading, text]) => `${wrapped(heading)}\n${wrapped(text, '    ')}`)
    return [wrapped(`The largest gain of ${label} among whole responses`), ...quoted].join('\n')
  }
  return 'No query has two whole responses to show.'
}

/** A bank does not record which of its responses were cut short, so there the last character has to tell. */
function isWhole({ text }: AnswerText, cutShort?: number): boolean {
  return text !== null && (cutShort === undefined ? /[.!?"”]$/.test(text) : cutShort === 0)
}

function wrapped(text: string, indent = ''): string {
  const line = new RegExp(`\\S.{0,${width - indent.length - 1}}(?=\\s|$)|\\S{1,${width - indent.length}}`, 'gu')
  return (printable(text).match(line) ?? []).map((each) => indent + each.trimEnd()).join('\n')
}
