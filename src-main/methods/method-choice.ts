import { z } from 'zod'
import { wording } from '../datasets/validate.ts'
import { loadBackend } from './backend/index.ts'
import { duelMethods } from './index.ts'
import type { DuelMethod, DuelMethodDefinition, MethodContext } from './types.ts'

export interface MethodChoice {
  name: string
  label: string
  /** With every default filled in. */
  options: Record<string, unknown>
}

export type MethodInput = string | { name: string; label?: string; [option: string]: unknown }

type Choosable = Pick<DuelMethodDefinition, 'name' | 'options'>

/** Reads a name, `{ name, label?, …options }`, or its own output. */
export function methodChoiceSchema(definitions: Choosable[]): z.ZodType<MethodChoice, MethodInput> {
  const entry = z.looseObject({
    name: z.enum(definitions.map(({ name }) => name)),
    label: z.string().trim().min(1).max(80).optional(),
    options: z.record(z.string(), z.unknown()).optional(),
  })
  return z
    .preprocess((input: MethodInput) => (typeof input === 'string' ? { name: input } : input), entry)
    .transform(({ name, label, options: nested, ...flat }, context) => {
      const schema = definitions.find((definition) => definition.name === name)!.options
      const parsed = schema.safeParse({ ...nested, ...flat }, { reportInput: true, error: wording })
      if (!parsed.success) {
        for (const issue of parsed.error.issues) context.addIssue({ ...issue })
        return z.NEVER
      }
      const options = parsed.data as MethodChoice['options']
      return { name, label: label ?? defaultLabel(name, options, schema.parse({}) as MethodChoice['options']), options }
    })
}

export const duelMethodChoice: z.ZodType<MethodChoice, MethodInput> = methodChoiceSchema(duelMethods)

export function duelMethodNamed(name: string): DuelMethodDefinition | undefined {
  return duelMethods.find((definition) => definition.name === name)
}

export async function createMethod(
  choice: Pick<MethodChoice, 'name' | 'options'>,
  context: MethodContext,
): Promise<DuelMethod> {
  const definition = duelMethodNamed(choice.name)!
  if (definition.neural) await loadBackend()
  return definition.create(context, choice.options)
}

export function expectedGenerations(choice: MethodChoice, rounds: number): number {
  return duelMethodNamed(choice.name)!.generations(choice.options, rounds)
}

/** A module's option `budget`: the most duels for one user, over all queries. */
export function moduleBudget({ budget }: MethodChoice['options']): number {
  return typeof budget === 'number' ? budget : Infinity
}

/** The duels on each of one user's queries, given the most that each may have. */
export function expectedDuels({ name, options }: Pick<MethodChoice, 'name' | 'options'>, rounds: number[]): number[] {
  const builtIn = duelMethodNamed(name)
  let spent = 0
  return rounds.map((most) => {
    const duels = Math.min(most, builtIn ? (builtIn.duels?.(options, spent) ?? most) : moduleBudget(options) - spent)
    spent += duels
    return duels
  })
}

/** An ablation must not pass for the method itself: "id-tap (warmStart: false)". */
export function defaultLabel(
  name: string,
  options: MethodChoice['options'],
  defaults: MethodChoice['options'],
): string {
  const changed = Object.entries(options).filter(([key, value]) => value !== defaults[key])
  return changed.length === 0
    ? name
    : `${name} (${changed.map(([key, value]) => `${key}: ${typeof value === 'object' ? JSON.stringify(value) : String(value)}`).join(', ')})`
}
