import type { z } from 'zod'
import { suggestion, wording } from '../../datasets/validate.ts'
import { hashOf } from '../../foundation/hash.ts'
import { combinationsOf, sweepName, sweptKeys, withChoices, type SweptKey } from './sweep.ts'

type Swept = Pick<Parameters<typeof withChoices>[0], 'methods'> & {
  data: { bank?: string }[]
  sweep: Record<string, unknown>
}

const mostValues = 20
const mostCombinations = 200

/** The keys that are the same for a whole run, each with what to do instead. */
const fixed: [RegExp, string][] = [
  [/^(kind|name|sweep|rescore|judgeCheckPairs)\b|\b(__proto__|constructor)\b/, 'This is no setting of a condition.'],
  [/^metrics\b/, 'Every condition is scored on all metrics. List them under "metrics".'],
  [/^contextTokens\b/, 'A model keeps one window for a whole run. Give each window a spec of its own.'],
  [
    /^data(?!\.(task|users|queries|seed)$)/,
    'Of the data, a sweep varies task, users, queries and seed. List other data sets under "data".',
  ],
  [
    /^methods(\.[^.]*)?$/,
    'Every condition has the same methods. Vary an option, as in { methods: { id-tap: { temperature: [1, 4.5] } } }.',
  ],
]

/** `settings` must take the spec under every combination of the values. */
export function checkSweep(spec: Swept, settings: z.ZodType, context: z.RefinementCtx): void {
  const keys = sweptKeys(spec.sweep)
  const refuse = (place: string[], message: string): void =>
    context.addIssue({ code: 'custom', path: ['sweep', ...place], message })
  const issuesOf = (choices: Parameters<typeof withChoices>[1]): z.core.$ZodIssue[] =>
    settings.safeParse(withChoices(spec, choices), { reportInput: true, error: wording }).error?.issues ?? []

  const before = context.issues.length
  for (const key of keys) {
    const problem = problemOf(key, spec, keys)
    if (problem) refuse(key.place, problem)
    else
      key.values.forEach((value, index) => {
        for (const issue of issuesOf([[key, value]]))
          context.addIssue({ ...issue, path: ['sweep', ...key.place, index] })
      })
  }
  if (context.issues.length > before) return
  if (keys.reduce((product, { values }) => product * values.length, 1) > mostCombinations)
    return refuse([], `A sweep may have at most ${mostCombinations} combinations. Split it over several specs.`)
  const [issue] = keys.length > 1 ? combinationsOf(keys).flatMap(issuesOf) : []
  if (issue) refuse([], `In one combination, ${issue.path.join('.')}: ${issue.message}`)
}

function problemOf({ name, keys, values }: SweptKey, spec: Swept, all: SweptKey[]): string | undefined {
  if (!Array.isArray(values) || values.length === 0 || values.length > mostValues)
    return `Give a list of 1 to ${mostValues} values.`
  if (new Set(values.map((value) => hashOf(value))).size < values.length) return 'A value is listed twice.'
  if (all.filter((other) => `${other.name}.`.startsWith(`${name}.`)).length > 1) return 'This key is swept twice.'
  const advice = fixed.find(([pattern]) => pattern.test(name))?.[1]
  if (advice) return advice
  const labels = spec.methods.map(sweepName)
  if (keys[0] === 'methods' && !labels.includes(keys[1]))
    return `No method is called "${keys[1]}". ${suggestion(keys[1], labels)}`
  if (keys[0] === 'methods' && labels.indexOf(keys[1]) < labels.lastIndexOf(keys[1]))
    return `Two methods are called "${keys[1]}". Give each a label.`
  const isRecorded = /^(personas|responses|models\.generator|thinking\.generator|data\.(task|seed))\b/.test(name)
  if (isRecorded && spec.data.some(({ bank }) => bank !== undefined))
    return 'A bank has a fixed pool and generator, so a sweep cannot vary them. Use "file".'
  return undefined
}
