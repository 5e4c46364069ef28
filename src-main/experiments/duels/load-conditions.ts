// Reads all that a spec's conditions name: data, modules, prompts and persona pools.
import path from 'node:path'
import { union } from 'd3'
import { z } from 'zod'
import { InputError } from '../../foundation/errors.ts'
import { fieldError } from '../../foundation/field-errors.ts'
import { hashOf } from '../../foundation/hash.ts'
import { isModule, type ModuleEntry } from '../../foundation/modules/entry.ts'
import { loadModule, type LoadedModule, type ModuleKind } from '../../foundation/modules/load.ts'
import { frozenTemplate } from '../../foundation/prompts.ts'
import type { DuelJudgeName } from '../../judges/index.ts'
import { defaultLabel, type MethodChoice } from '../../methods/method-choice.ts'
import { readPersonas } from '../../personas/own-pool.ts'
import { moduleFile, type OwnFile } from '../../runs/own-files.ts'
import { readOwnPrompts, shippedPrompts } from '../../runs/own-prompts.ts'
import { conditionsOf, type Condition } from './conditions.ts'
import { storedName } from './module-names.ts'
import { loadSources, type Source } from './sources.ts'
import type { DuelsSpec } from './spec.ts'

export type LoadedMethod = MethodChoice & { module?: LoadedModule }

export interface LoadedCondition extends Condition {
  sources: Source[]
  methods: LoadedMethod[]
  judge: DuelJudgeName | LoadedModule
  /** The templates that stand in for the run's under this condition. */
  prompts: Record<string, string>
  /** The user's own personas, which every user shares. */
  ownPool?: string[]
}

export interface Loaded {
  conditions: LoadedCondition[]
  /** As the spec reads them without its sweep. */
  sources: Source[]
  files: OwnFile[]
  warnings: string[]
}

export async function loadConditions(whole: DuelsSpec): Promise<Loaded> {
  const files: OwnFile[] = []
  const warnings: string[] = []
  const known = new Map<string, unknown>()
  /** Conditions share most of what they read. */
  function once<Value>(key: unknown[], read: () => Value): Value {
    if (!known.has(hashOf(key))) known.set(hashOf(key), read())
    return known.get(hashOf(key)) as Value
  }
  const moduleOf = (kind: ModuleKind, entry: ModuleEntry, at: string): Promise<LoadedModule> =>
    once([kind, entry], () => loadModule(kind, entry, at))

  const sourcesOf = (spec: DuelsSpec): Promise<Source[]> =>
    once([spec.data, spec.tokenizer, spec.responses.tokens], async () => {
      const sources = await loadSources(spec)
      warnings.push(...sources.flatMap((source) => source.warnings))
      // A paused run goes on with the task that it began with.
      return sources.map((source, index) =>
        spec.data[index].task === whole.data[index].task
          ? { ...source, task: frozenTemplate(`task of ${source.name}`) ?? source.task }
          : source,
      )
    })

  async function methodsOf(spec: DuelsSpec): Promise<LoadedMethod[]> {
    const methods: LoadedMethod[] = []
    for (const [index, entry] of spec.methods.entries()) {
      if (!isModule(entry)) methods.push(entry)
      else {
        if (!z.int().min(0).nullish().safeParse(entry.options.budget).success)
          throw fieldError(
            `methods.${index}.budget`,
            'A budget is the most duels for one user. Give a whole number, 0 or more.',
          )
        const module = await moduleOf('method', entry, `methods.${index}`)
        methods.push({ name: storedName(module.name), label: module.label, options: module.options, module })
      }
    }
    return methods
  }

  function poolOf({ file, count }: DuelsSpec['personas']): string[] | undefined {
    if (file === undefined) return undefined
    try {
      const personas = once(['personas', file], () => readPersonas(file))
      const name = path.basename(file)
      files.push({ kind: 'persona pool', file: name, hash: hashOf(personas) })
      if (personas.length > count)
        warnings.push(
          `Only the first ${count} of the ${personas.length} personas in ${name} are used. Raise personas.count for more.`,
        )
      return personas.slice(0, count)
    } catch (error) {
      throw error instanceof InputError ? fieldError('personas.file', error.message) : error
    }
  }

  const labelled = withDistinctLabels(await methodsOf(whole))
  for (const { module, label } of labelled) if (module) files.push(moduleFile({ ...module, label }))
  const sources = await sourcesOf(whole)
  const conditions: LoadedCondition[] = []
  for (const condition of conditionsOf(whole)) {
    const { spec, feedback } = condition
    const judge = isModule(feedback.judge) ? await moduleOf('judge', feedback.judge, 'feedback.judge') : feedback.judge
    if (typeof judge !== 'string') files.push(moduleFile(judge))
    const own = readOwnPrompts(spec.prompts)
    files.push(...own.files)
    const reset = Object.keys(whole.prompts ?? {}).map((name) => [name, shippedPrompts()[name]])
    const ownPool = poolOf(spec.personas)
    conditions.push({
      ...condition,
      personas: { ...spec.personas, count: ownPool?.length ?? spec.personas.count },
      sources: await sourcesOf(spec),
      methods: (await methodsOf(spec)).map((method, index) => ({ ...method, label: labelled[index].label })),
      judge,
      prompts: { ...Object.fromEntries(reset), ...own.texts },
      ownPool,
    })
  }
  const distinct = new Map(files.map((file) => [hashOf(file), file]))
  return { conditions, sources, files: [...distinct.values()], warnings: [...union(warnings)] }
}

/** What reports need of a condition. It names no folder, since it travels in run files. */
export function storedCondition({ name, values, feedback, judge, sources }: LoadedCondition): object {
  return {
    condition: name,
    values,
    feedback: { ...feedback, judge: typeof judge === 'string' ? judge : storedName(judge.label) },
    tokenizers: sources.map(({ name: dataset, tokenizer }) => ({ dataset, tokenizer })),
  }
}

/** One module that is listed twice is told apart by its options. */
function withDistinctLabels(methods: LoadedMethod[]): LoadedMethod[] {
  const isShared = ({ label }: LoadedMethod): boolean => methods.filter((other) => other.label === label).length > 1
  const distinct = methods.map((method) =>
    method.module && isShared(method) ? { ...method, label: defaultLabel(method.label, method.options, {}) } : method,
  )
  for (const [index, { label }] of distinct.entries()) {
    if (distinct.findIndex((other) => other.label === label) < index)
      throw fieldError(`methods.${index}`, `Two methods are called "${label}". Remove one, or give it its own label.`)
  }
  return distinct
}
