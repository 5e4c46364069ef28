import { z } from 'zod'
import { judgingKey } from '../../judges/judging.ts'
import { defaultModels } from '../../models/catalog.ts'
import { thinkingKey } from '../../models/thinking.ts'
import { promptsKey } from '../../runs/own-prompts.ts'
import { assistantEntry } from './assistant-spec.ts'
import { extraMetrics, rubricChanges } from './judge/rubrics.ts'

export { isControl, modelOf, type AssistantSpec } from './assistant-spec.ts'

const text = z.string().trim().min(1)
const whole = (least: number, most: number): z.ZodNumber => z.number().int().min(least).max(most)
const temperature = z.number().min(0).max(2)

/** What bears on a score, beside the judge's model and its window. */
export const judgeKeys = [
  'judging',
  'cohort.detail',
  'reasons',
  'tokens.reason',
  'temperature.judge',
  'seed',
  'contextPolicy',
] as const

export function settingOf(spec: unknown, key: string): unknown {
  return key.split('.').reduce((node, part) => (node as Record<string, unknown> | null | undefined)?.[part], spec)
}

const filledSpec = z
  .strictObject({
    kind: z.literal('likebench'),
    name: text.optional(),
    cohort: z
      .strictObject({
        file: text.optional(),
        /** A count, taken from the two types in turn, or a list of ids. Default: all. */
        profiles: z.union([whole(1, 10_000), z.array(text).min(1)]).optional(),
        detail: z.enum(['full', 'brief']).default('full'),
      })
      .prefault({}),
    sessions: whole(1, 100).default(10),
    turns: whole(1, 50).default(5),
    seed: z.number().int().default(1),
    /** Each profile talks with each assistant once under each of these. Default: `seed` alone. */
    seeds: z.array(z.number().int()).min(1).max(100).optional(),
    assistants: z.array(assistantEntry).max(50).default([]),
    /** The id of a finished run, whose conversations this run's judge scores again. */
    rescore: text.optional(),
    /** With `rescore`: the keys that the spec left out, whose defaults give way to that run's settings. */
    inherit: z.array(z.enum(judgeKeys)).optional(),
    models: z
      .strictObject({
        user: text.default(defaultModels.judge),
        judge: text.optional(),
        embedder: text.default(defaultModels.embedder),
      })
      .prefault({})
      .transform((models) => ({ ...models, judge: models.judge ?? models.user })),
    judging: judgingKey,
    /** What becomes of a message in which the simulated user plainly leaves its role. Either way it is counted. */
    outOfRole: z.enum(['keep', 'redraw']).default('keep'),
    thinking: thinkingKey('user', 'assistant', 'judge'),
    prompts: promptsKey,
    rubrics: rubricChanges.optional(),
    metrics: extraMetrics.optional(),
    memory: z.boolean().default(true),
    maxFacts: whole(1, 100).default(50),
    reasons: z.enum(['per-metric', 'per-turn']).default('per-metric'),
    /** Pairs of replies per metric in the judge check. 0 skips it. */
    judgeCheckPairs: whole(0, 4).default(4),
    contextTokens: whole(512, 1_048_576).default(32_768),
    contextPolicy: z.enum(['refuse', 'drop-oldest-sessions']).default('refuse'),
    tokens: z
      .strictObject({
        message: whole(8, 500).default(120),
        reply: whole(8, 8192).default(400),
        reason: whole(4, 500).default(40),
        /** One free-text field of the dynamic profile, or one remembered fact. */
        note: whole(4, 500).default(40),
      })
      .prefault({}),
    temperature: z
      .strictObject({
        user: temperature.default(0.8),
        assistant: temperature.default(0.7),
        judge: temperature.default(0),
      })
      .prefault({}),
  })
  .superRefine((spec, context) => {
    const refuse = (path: (string | number)[], message: string): void =>
      context.addIssue({ code: 'custom', path, message })
    if (spec.rescore === undefined && spec.assistants.length === 0) {
      refuse(['assistants'], 'Name at least one assistant model, or a run to score again under "rescore".')
    }
    if (spec.rescore !== undefined && spec.assistants.length > 0) {
      refuse(['assistants'], 'With "rescore" the assistants are those of the stored run. Remove one of the two keys.')
    }
    if (spec.seeds && new Set(spec.seeds).size < spec.seeds.length) refuse(['seeds'], 'A seed is listed twice.')
    if (spec.thinking?.judge && spec.judging === 'probabilities') {
      refuse(
        ['thinking', 'judge'],
        "Probabilities are read from a judge's first token, so it cannot think first. Set judging to text, or turn this off.",
      )
    }
    spec.assistants.forEach(({ label, mode }, index) => {
      if (label !== undefined && spec.assistants.findIndex((other) => other.label === label) < index) {
        refuse(['assistants', index, 'label'], `Two assistants are called "${label}". Give one its own label.`)
      }
      if (mode === 'duels' && spec.sessions < 2) {
        refuse(['sessions'], `"${label}" builds its personas from the first session, so it needs at least 2 sessions.`)
      }
    })
  })

export const likebenchSpec = z.preprocess((given: z.input<typeof filledSpec>) => {
  if (settingOf(given, 'rescore') === undefined) return given
  const leftOut = judgeKeys.filter((key) => settingOf(given, key) === undefined)
  // The list in a spec that version 0.1.0 stored cannot name "judging".
  const isOlder = Array.isArray(given.inherit) && leftOut.includes('judging') && !given.inherit.includes('judging')
  return { ...given, inherit: isOlder ? ['judging', ...given.inherit!] : (given.inherit ?? leftOut) }
}, filledSpec)

export type LikeBenchSpec = z.output<typeof likebenchSpec>
