// The entries of a spec's `assistants`.
import path from 'node:path'
import { z } from 'zod'
import { wording } from '../../datasets/validate.ts'
import { isModule, orModule, type ModuleEntry } from '../../foundation/modules/entry.ts'
import { duelMethodChoice } from '../../methods/method-choice.ts'
import { endpointAddress, keyVariable } from '../../models/server-list.ts'

const text = z.string().trim().min(1)
const whole = (least: number, most: number): z.ZodNumber => z.number().int().min(least).max(most)

/** How much of the dialogue goes with each message: every session, the one under way, or nothing. */
const history = z.enum(['all', 'session', 'none'])

export type History = z.output<typeof history>

const anyAssistant = {
  model: text,
  label: text.optional(),
  /** Replaces the shipped system prompt. An endpoint gets no other. */
  system: text.optional(),
}

const assistantByMode = z.discriminatedUnion('mode', [
  z.strictObject({ ...anyAssistant, mode: z.literal('plain'), history: history.optional() }),
  z.strictObject({ ...anyAssistant, mode: z.literal('dynamic-profile') }),
  z.strictObject({ ...anyAssistant, mode: z.literal('informed') }),
  z.strictObject({ ...anyAssistant, mode: z.literal('contrary') }),
  z.strictObject({
    ...anyAssistant,
    mode: z.literal('duels'),
    method: duelMethodChoice.prefault('id-tap'),
    duelsPerSession: whole(1, 100).default(5),
    personas: z
      .strictObject({
        count: whole(2, 4000).default(30),
        construction: z.enum(['rephrase', 'keywords']).default('rephrase'),
        tokens: whole(16, 1000).default(200),
      })
      .prefault({}),
  }),
  z.strictObject({
    ...anyAssistant,
    mode: z.literal('retrieval'),
    history: history.exclude(['all']).default('session'),
    /** How many of the person's earlier messages go with each new one. */
    memories: whole(1, 100).default(5),
  }),
  z.strictObject({
    ...anyAssistant,
    mode: z.literal('endpoint'),
    endpoint: endpointAddress,
    apiKeyVariable: keyVariable.optional(),
    history: history.default('all'),
    /** Further fields of each request. Null leaves a field out. */
    parameters: z
      .record(z.string(), z.unknown())
      .refine(
        (fields) => !['model', 'messages', 'stream'].some((name) => name in fields),
        'Persona Lab sets "model", "messages" and "stream" itself.',
      )
      .optional(),
  }),
])

/** Its label is by default its module's name, which is known once that is loaded. */
export type ModuleAssistant = ModuleEntry & { mode: 'module' }

/** A model's name alone, or an entry with neither mode nor endpoint, is a plain assistant. */
function withMode(entry: unknown): unknown {
  if (typeof entry === 'string') return { model: entry, mode: 'plain' }
  if (typeof entry !== 'object' || entry === null) return entry
  if (!isModule(entry)) return { mode: 'endpoint' in entry ? 'endpoint' : 'plain', ...entry }
  // Any other key of a module's entry is one of its options.
  return Object.fromEntries(Object.entries(entry).filter(([key, value]) => key !== 'mode' || value !== 'module'))
}

function labelOf(entry: z.output<typeof assistantByMode>): string {
  const { model, mode } = entry
  if (mode === 'duels') return `${model} + ${entry.method.label} duels`
  if (mode !== 'plain' && mode !== 'endpoint') return `${model} + ${mode.replace('-', ' ')}`
  return (entry.history ?? 'all') === 'all' ? model : `${model} (history: ${entry.history})`
}

const modelAssistant = assistantByMode.transform((entry) => ({ ...entry, label: entry.label ?? labelOf(entry) }))

export const assistantEntry = z
  .preprocess(withMode, orModule(modelAssistant, wording))
  .transform((entry): z.output<typeof modelAssistant> | ModuleAssistant =>
    isModule(entry) ? { ...entry, mode: 'module' } : entry,
  )

export type AssistantEntry = z.output<typeof assistantEntry>

/** An assistant as a run's results know it. */
export type AssistantSpec = AssistantEntry & { label: string }

/** Results name a module's file, and not its folder. */
export function labelled(entry: AssistantEntry, moduleName?: string): AssistantSpec {
  if (entry.mode !== 'module') return entry
  return { ...entry, module: modelOf(entry), label: entry.label ?? moduleName ?? modelOf(entry) }
}

/** A control is told the profile's tastes. It marks a ceiling or a floor, and is never ranked. */
export function isControl({ mode }: Pick<AssistantEntry, 'mode'>): boolean {
  return mode === 'informed' || mode === 'contrary'
}

/** An external assistant keeps its own memory, which no stored call can bring back. */
export function isExternal(entry: AssistantEntry): entry is Extract<AssistantEntry, { mode: 'endpoint' | 'module' }> {
  return entry.mode === 'endpoint' || entry.mode === 'module'
}

/** Those whose replies the lab's own models write. */
export type BuiltInSpec = Exclude<AssistantSpec, { mode: 'endpoint' | 'module' }>

export function builtIn(entries: AssistantEntry[]): BuiltInSpec[] {
  return entries.flatMap((entry) => (isExternal(entry) ? [] : entry))
}

export function usesEmbedder({ mode }: AssistantEntry): boolean {
  return mode === 'duels' || mode === 'retrieval'
}

/** The model that an assistant names, or its module's file. */
export function modelOf(entry: AssistantEntry): string {
  return entry.mode === 'module' ? path.basename(entry.module) : entry.model
}
