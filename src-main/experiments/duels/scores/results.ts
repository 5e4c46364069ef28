import { sort, union } from 'd3'
import { z } from 'zod'
import type { Table } from '../../../figures/types.ts'
import { InputError } from '../../../foundation/errors.ts'
import type { Tokenizer } from '../../../metrics/rouge/rouge.ts'
import type { Database } from '../../../store/database.ts'
import { readRunDocument, type Run } from '../../../store/runs.ts'
import { readJudgeCheck } from '../../../reports/judge-check.ts'
import { parseStored } from '../../../reports/stored.ts'
import { runWarnings } from '../../../reports/warnings.ts'
import { scoresByUser } from './cache.ts'
import { ceilingMethod } from './measures.ts'
import type { UserScores } from './user-scores.ts'

interface MethodName {
  label: string
  method: string
}

/** A run's scores, with what is needed to read them. Each list holds only what has results so far. */
export interface Results {
  run: Run
  /** Those that any kind of run can have. `warningsOf` gives the whole list. */
  runWarnings: string[]
  users: UserScores[]
  conditions: string[]
  datasets: string[]
  methods: MethodName[]
  /** By condition. */
  feedback: Map<string, Feedback>
  /** By condition, the swept keys' values. */
  swept: Map<string, Record<string, string | number>>
  /** By label. */
  options: Map<string, Record<string, unknown>>
  judgeCheck: { table: Table; warnings: string[] } | undefined
}

export type Feedback = z.infer<typeof feedbackSchema>

const feedbackSchema = z.object({ judge: z.string(), flip: z.number() })
const specSchema = z.object({
  methods: z.array(
    z.object({
      label: z.string().optional(),
      module: z.string().optional(),
      options: z.record(z.string(), z.unknown()).default({}),
    }),
  ),
  // A run with a module as its judge has stored its conditions before it has a result.
  feedback: feedbackSchema.extend({ judge: z.string().catch('') }),
})
const conditionsSchema = z
  .array(
    z.object({
      condition: z.string(),
      values: z.record(z.string(), z.union([z.string(), z.number()])).default({}),
      feedback: feedbackSchema,
      tokenizers: z.array(z.object({ dataset: z.string(), tokenizer: z.enum(['compatible', 'unicode']) })).default([]),
    }),
  )
  .default([])

function storedConditions(db: Database, run: Run): z.output<typeof conditionsSchema> {
  return parseStored(run.id, 'conditions', conditionsSchema, readRunDocument(db, run.id, 'conditions'))
}

export function loadResults(db: Database, run: Run): Results {
  const spec = parseStored(run.id, 'spec', specSchema, run.spec)
  const planned = storedConditions(db, run)
  const users = scoresByUser(db, run.id)
  const methods = new Map(users.flatMap((user) => user.methods.map(({ label, method }) => [label, { label, method }])))
  const conditions = sort(union(users.map((user) => user.condition)), (name) =>
    planned.findIndex(({ condition }) => condition === name),
  )
  const modules = (run.manifest.files ?? []).filter(({ kind }) => kind === 'method')
  const labels = spec.methods.map(({ label, module }) => (module === undefined ? label : modules.shift()?.label) ?? '')
  const feedbackOf = storedFeedback(db, run)
  return {
    run,
    runWarnings: runWarnings(db, run),
    users,
    conditions,
    datasets: sort(union(users.map((user) => user.dataset)), (dataset) =>
      run.manifest.data.findIndex(({ name }) => name === dataset),
    ),
    methods: sort(methods.values(), (name) => labels.indexOf(name.label)),
    feedback: new Map(conditions.map((condition) => [condition, feedbackOf(condition)])),
    swept: new Map(planned.map(({ condition, values }) => [condition, values])),
    options: new Map(spec.methods.map(({ options }, index) => [labels[index], options])),
    judgeCheck: readJudgeCheck(db, run.id, 'judge-check'),
  }
}

/** By the condition's name. */
export function storedFeedback(db: Database, run: Run): (condition: string) => Feedback {
  const { feedback } = parseStored(run.id, 'spec', specSchema, run.spec)
  const planned = storedConditions(db, run)
  return (name) => planned.find(({ condition }) => condition === name)?.feedback ?? feedback
}

/** The one that ROUGE was scored with. A sweep may vary it. */
export function storedTokenizer(db: Database, run: Run, place: { condition: string; dataset: string }): Tokenizer {
  const { tokenizers = [] } = storedConditions(db, run).find(({ condition }) => condition === place.condition) ?? {}
  const stored = tokenizers.find(({ dataset }) => dataset === place.dataset)
  return (stored ?? run.manifest.data.find(({ name }) => name === place.dataset))?.tokenizer ?? 'compatible'
}

export function comparedMethods(results: Results): MethodName[] {
  return results.methods.filter(({ method }) => method !== ceilingMethod)
}

/** ID-TAP itself where the run has it, and otherwise its first variant. */
export function idTapOf(results: Results): MethodName | undefined {
  const variants = results.methods.filter(({ method }) => method === 'id-tap')
  return variants.find(({ label }) => label === 'id-tap') ?? variants[0]
}

/** The label that other methods are tested against. Undefined while there are no results. */
export function chooseReference(results: Results, wanted?: string): string | undefined {
  const labels = comparedMethods(results).map(({ label }) => label)
  if (wanted === undefined || labels.length === 0) return idTapOf(results)?.label ?? labels[0]
  if (labels.includes(wanted)) return wanted
  const reason = results.methods.some(({ label }) => label === wanted) ? 'is a ceiling' : 'is not in this run'
  throw new InputError(`"${wanted}" ${reason}. Compare against one of: ${labels.join(', ')}.`)
}
