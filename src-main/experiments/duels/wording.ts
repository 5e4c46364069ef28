// What tables and figures say about their own numbers.
import { union } from 'd3'
import { sentences } from '../../figures/captions.ts'
import { counted } from '../../figures/format.ts'
import type { Table } from '../../figures/types.ts'
import { duelJudges, type DuelJudgeDefinition, type DuelJudgeName } from '../../judges/index.ts'
import { ownCodeOf } from '../../reports/manifest.ts'
import { moduleNameIn } from './module-names.ts'
import { usersIn, type Scope } from './scores/aggregate.ts'
import { measureNamed } from './scores/measures.ts'
import type { Feedback, Results } from './scores/results.ts'

export function provenance({ run, users, feedback }: Results): string {
  const source = run.source === 'live' ? 'Live model responses' : 'Recorded responses, replayed from a bank'
  const origin = { local: '', imported: ' (an imported run)', sample: ' (a shipped sample)' }[run.origin]
  const judges = [...feedback.values()].map(feedbackTitle)
  const backends = [...union(users.flatMap((user) => user.methods.flatMap((scores) => scores.backends)))]
  const written = run.manifest.data.filter((entry) => entry.writtenReferences).map(({ name }) => name)
  const { rescore } = run.spec as { rescore?: string }
  const people = union(users.map(({ dataset, user }) => JSON.stringify([dataset, user]))).size
  return [
    `${source}${origin}.`,
    written.length > 0 && `The references of ${written.join(', ')} are model-written.`,
    judges.length > 0 && `Feedback is simulated by ${[...union(judges)].join(', or by ')}.`,
    ownCodeOf(run),
    rescore !== undefined && `These are the answers of run ${rescore}, scored again.`,
    backends.length > 0 && `Back end: ${backends.join('; ')}.`,
    run.status === 'finished'
      ? `Finished, with ${counted(people, 'user')}.`
      : `Incomplete (${run.status}), with ${counted(people, 'user')} so far.`,
    ...run.manifest.data.map(({ name, credit }) => credit && `Source of ${name}: ${credit}`),
  ]
    .filter(Boolean)
    .join(' ')
}

/** What a table or figure of these scopes has to say of itself, to stand alone. */
export function subjectOf(results: Results, scopes: Scope[]): string {
  const { run, feedback } = results
  const datasets = union(scopes.flatMap((scope) => usersIn(results, scope).map((user) => user.dataset)))
  const conditions = [...union(scopes.map((scope) => scope.condition))].filter((name) => feedback.has(name))
  const judges = [...union(conditions.map((name) => feedbackTitle(feedback.get(name)!)))]
  const user = scopes[0]?.user
  return sentences(
    datasets.size > 0 && `Data: ${[...datasets].join(', ')}${user === undefined ? '' : `, user ${user}`}`,
    conditions.length > 1 ? `${conditions.length} conditions` : conditions[0] && `Condition: ${conditions[0]}`,
    `${run.source === 'live' ? 'Live' : 'Recorded'} responses${judges.length > 0 ? `, with feedback simulated by ${judges.join(', or by ')}` : ''}`,
    run.status !== 'finished' && 'Incomplete run',
  )
}

function feedbackTitle({ judge, flip }: Feedback): string {
  const noise = flip > 0 ? ` with ${Number((flip * 100).toPrecision(10))}% of verdicts reversed` : ''
  const own = moduleNameIn(judge)
  return `${own === undefined ? duelJudges[judge as DuelJudgeName].title : `the user's own judge "${own}"`}${noise}`
}

/** The metric's title, marked if it is also the feedback signal in any of the scopes. */
export function metricTitle(results: Results, scopes: Scope[], metric: string): string {
  return measureNamed(metric).title + (signalConditions(results, scopes, [metric]).length > 0 ? ' †' : '')
}

/** The metrics' titles as the start of a sentence. */
export function listed(metrics: string[]): string {
  const titles = metrics.map((metric) => measureNamed(metric).title)
  const inSentence = titles.map((title, at) =>
    at === 0 ? title : title.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase()),
  )
  return new Intl.ListFormat('en-GB').format(inSentence)
}

export function signalNotes(results: Results, scopes: Scope[], shown: string[]): string[] {
  const conditions = union(scopes.map((scope) => scope.condition))
  const bySignal = Map.groupBy(signalConditions(results, scopes, shown), (name) => signalOf(results, name))
  return [...bySignal].map(([signal, flagged]) => {
    const where = flagged.length < conditions.size ? ` (under ${flagged.join('; ')})` : ''
    return signal === 'rouge'
      ? `†ROUGE is also the feedback signal${where}, so it favours the methods that duel.`
      : `†A model judge gives both the win rate and the feedback signal${where}, so the two are not independent.`
  })
}

export function intervalNote(results: Results, scopes: Scope[]): string {
  const pooled = scopes.some((scope) => union(usersIn(results, scope).map((user) => user.dataset)).size > 1)
  return `Means with 95% t intervals over users, after averaging seeds and queries within each user.${
    pooled ? ' Data sets weigh equally.' : ''
  }`
}

/** For each of the metrics that is shown with Wilson's interval. */
export function shareNotes(shown: string[]): string[] {
  return shown
    .map(measureNamed)
    .filter(({ isShare, role }) => isShare && role !== 'caveat')
    .map(
      ({ title }) =>
        `The ${title.toLowerCase()}'s interval is instead Wilson's, with each user as one trial. It stays within 0 and 100%, and errs on the wide side.`,
    )
}

/** The columns that tell the scopes apart. A scope is its own cells. */
export function scopeColumns(scopes: Scope[]): Table['columns'] {
  return [
    ...(scopes.some((scope) => scope.condition !== '') ? [{ key: 'condition', title: 'Condition' }] : []),
    ...(scopes.some((scope) => scope.dataset !== undefined) ? [{ key: 'dataset', title: 'Data set' }] : []),
  ]
}

export function scopeName({ condition, dataset, user }: Scope): string {
  return [condition, dataset, user].filter(Boolean).join(', ')
}

function signalOf({ feedback }: Results, condition: string): DuelJudgeDefinition['signal'] {
  const judge: DuelJudgeDefinition | undefined = duelJudges[feedback.get(condition)?.judge as DuelJudgeName]
  return judge?.signal
}

function signalConditions(results: Results, scopes: Scope[], shown: string[]): string[] {
  const rewarded = shown.flatMap((metric) => measureNamed(metric).rewardedBy ?? [])
  return [...union(scopes.map((scope) => scope.condition))].filter((condition) =>
    rewarded.some((signal) => signal === signalOf(results, condition)),
  )
}
