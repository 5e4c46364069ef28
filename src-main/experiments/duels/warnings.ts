import { sum, union } from 'd3'
import { counted } from '../../figures/format.ts'
import { losesRank } from '../../reports/warnings.ts'
import { datasetScopes, estimateOf, overallScopes, strataOf, totalOf, usersIn, type Scope } from './scores/aggregate.ts'
import { comparedMethods, type Results } from './scores/results.ts'
import type { MethodScores } from './scores/user-scores.ts'
import { scopeName } from './wording.ts'

const toleratedCutShort = 0.05
const placesNamed = 3
const causesNamed = 6

/** The one list that every format and screen shows. */
export function warningsOf(results: Results): string[] {
  return [
    ...union(
      overallScopes(results).flatMap((scope) => lossWarnings(results, scope)),
      results.runWarnings,
      results.judgeCheck?.warnings ?? [],
      gapWarnings(results),
      emptyMetricWarnings(results),
      cutShortWarnings(results),
    ),
  ]
}

/** The methods that lost too many answers or verdicts for the scope to be ranked. */
export function spoilersOfRank(results: Results, scope: Scope): string[] {
  return comparedMethods(results).flatMap(({ label }) => {
    const strata = strataOf(results, scope, label)
    const total = (read: (scores: MethodScores) => number): number => totalOf(strata, read)
    const lostAnswers = losesRank(
      total(({ failures }) => failures.length),
      total(({ answers }) => answers),
    )
    const lostVerdicts = losesRank(
      total(({ undecided }) => undecided),
      total(({ duels }) => duels),
    )
    return lostAnswers || lostVerdicts ? label : []
  })
}

function lossWarnings(results: Results, scope: Scope): string[] {
  const users = usersIn(results, scope)
  const all = users.flatMap((user) => user.methods)
  const where = scope.condition && ` under ${scope.condition}`
  const placesOf = (key: 'failedQueries' | 'undecidedQueries'): string => {
    const places = users.flatMap(({ dataset, user, methods }) =>
      [...union(methods.flatMap((scores) => scores[key]))]
        .sort((a, b) => a - b)
        .map((query) => `user "${user}"${results.datasets.length > 1 ? ` of ${dataset}` : ''}, query ${query + 1}`),
    )
    const rest = places.length > placesNamed ? [`and ${places.length - placesNamed} more`] : []
    return [...places.slice(0, placesNamed), ...rest].join('; ')
  }
  const failures = all.flatMap((scores) => scores.failures)
  const unscored = all.flatMap((scores) => scores.unscored)
  const unjudged = tally(all.flatMap((scores) => scores.undecidedCauses))
  const undecided = sum(all, (scores) => scores.undecided)
  const unevaluated = sum(all, (scores) => scores.unevaluated)
  const spoilers = spoilersOfRank(results, scope)
  return [
    failures.length > 0 &&
      `${failures.length} of ${counted(
        sum(all, (scores) => scores.answers),
        'answer',
      )} failed${where} (${tally(failures)}), and the means leave them out. See ${placesOf('failedQueries')}.`,
    undecided > 0 &&
      `${undecided} of ${counted(
        sum(all, (scores) => scores.duels),
        'duel',
      )} had no verdict${where}, so the methods learned nothing from them. See ${placesOf('undecidedQueries')}.${unjudged && ` Causes: ${unjudged}.`}`,
    unscored.length > 0 &&
      `A metric failed on ${counted(unscored.length, 'answer')}${where} (${tally(unscored)}), and its means leave them out.`,
    unevaluated > 0 && `${counted(unevaluated, 'evaluation')} failed${where}, and the win rates leave them out.`,
    spoilers.length > 0 &&
      `The methods are not ranked${where}, because over a fifth of the answers or verdicts of ${spoilers.join(', ')} are missing.`,
  ].filter((warning) => warning !== false)
}

/** A module's errors may each have words of their own, so only the first few are named. */
function tally(causes: string[]): string {
  const counts = [...Map.groupBy(causes, String)].map(([cause, { length }]) => `${cause}: ${length}`)
  return counts.length > causesNamed
    ? `${counts.slice(0, causesNamed).join(', ')}, and ${counts.length - causesNamed} more`
    : counts.join(', ')
}

function gapWarnings(results: Results): string[] {
  return (results.datasets.length > 1 ? datasetScopes(results) : []).flatMap((scope) => {
    const absent = results.methods.filter(({ label }) => estimateOf(strataOf(results, scope, label), 'rougeL').n === 0)
    const labels = absent.map(({ label }) => label).join(', ')
    return absent.length === 0
      ? []
      : `Every answer of ${labels} failed on ${scopeName(scope)}, so overall means do not all cover the same data sets.`
  })
}

/** Tables leave out a column that has no value, so a metric that the spec names would vanish without a word. */
function emptyMetricWarnings(results: Results): string[] {
  const strata = overallScopes(results).flatMap((scope) =>
    results.methods.map(({ label }) => strataOf(results, scope, label)),
  )
  const hasScore = (name: string): boolean => strata.some((each) => estimateOf(each, name).n > 0)
  const empty = (results.run.manifest.metrics ?? []).filter(({ name, isMain }) => isMain && !hasScore(name))
  return hasScore('rougeL')
    ? empty.map(({ name }) => `The metric "${name}" gave no answer a score, so the tables leave it out.`)
    : []
}

/** One warning for each condition under which a method had more than 5% of its responses cut short. */
function cutShortWarnings(results: Results): string[] {
  return overallScopes(results).flatMap((scope) => {
    const affected = results.methods.flatMap(({ label }) => {
      const share = estimateOf(strataOf(results, scope, label), 'cutShort').mean ?? 0
      // A mean of means can pass an exact 5% by rounding alone.
      return share > toleratedCutShort + 1e-12 ? `${label} (${(100 * share).toFixed(1)}%)` : []
    })
    if (affected.length === 0) return []
    const where = scope.condition && ` under ${scope.condition}`
    return `Responses met their token cap or looped${where}: ${affected.join(', ')}. They are scored as they are, so scores partly reflect the cap.`
  })
}
