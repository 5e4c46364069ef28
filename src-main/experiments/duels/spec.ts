import { z } from 'zod'
import { dataEntry } from '../../datasets/entry.ts'
import { wording } from '../../datasets/validate.ts'
import { isModule, orModule } from '../../foundation/modules/entry.ts'
import { methodChoiceSchema } from '../../methods/method-choice.ts'
import { duelMethods } from '../../methods/index.ts'
import { duelJudges, usesModel, type DuelJudgeName } from '../../judges/index.ts'
import { judgingKey } from '../../judges/judging.ts'
import { textMetrics } from '../../metrics/index.ts'
import { defaultModels } from '../../models/catalog.ts'
import { thinkingKey } from '../../models/thinking.ts'
import { promptsKey } from '../../runs/own-prompts.ts'
import { directMethods } from './direct-methods.ts'
import { checkSweep } from './sweep-check.ts'
import { sweptValues, withChoices, withTrimmedModels, type Choice } from './sweep.ts'

const text = z.string().trim().min(1).max(4000)
const whole = (least: number, most: number): z.ZodNumber => z.number().int().min(least).max(most)

const judge = orModule(z.enum(Object.keys(duelJudges) as DuelJudgeName[]), wording)
const metric = orModule(z.enum(textMetrics.map(({ name }) => name)), wording)

/** The keys of one condition. */
const settings = z
  .strictObject({
    kind: z.literal('duels'),
    name: text.optional(),
    /** The id of a finished run with this same spec, whose answers are scored again. */
    rescore: text.optional(),
    data: z.preprocess(
      (data: z.input<typeof dataEntry> | z.input<typeof dataEntry>[]) => (Array.isArray(data) || !data ? data : [data]),
      z.array(dataEntry).min(1).max(50),
    ),
    methods: z
      .array(orModule(methodChoiceSchema([...directMethods, ...duelMethods]), wording))
      .min(1)
      .max(100)
      .prefault(['naive', 'id-tap']),
    metrics: z.array(metric).max(50).optional(),
    rounds: whole(1, 1000).default(10),
    seeds: z.array(z.number().int()).min(1).max(100).default([1]),
    judging: judgingKey,
    feedback: z
      .strictObject({
        judge: judge.default('rouge'),
        flip: z.number().min(0).max(1).default(0),
        bothOrders: z.boolean().default(false),
      })
      .prefault({}),
    models: z
      .strictObject({
        generator: text.optional(),
        embedder: text.optional(),
        judge: text.optional(),
        evaluator: text.optional(),
        /** Writes references where the data has none. Default: the generator, whatever a sweep does to that. */
        reference: text.optional(),
      })
      .prefault({}),
    personas: z
      .strictObject({
        /** The user's own personas, of which the first `count` are every user's pool. */
        file: text.optional(),
        count: whole(2, 10_000).default(400),
        construction: z.enum(['rephrase', 'keywords']).default('rephrase'),
        tokens: whole(16, 2000).default(450),
      })
      .prefault({}),
    responses: z
      .strictObject({
        /** Default: a cap that suits the data set. */
        tokens: whole(4, 16_384).optional(),
        temperature: z.number().min(0).max(2).default(0.7),
        /** How many history entries a prompt holds. */
        history: whole(0, 100).default(10),
      })
      .prefault({}),
    prompts: promptsKey,
    thinking: thinkingKey('generator', 'judge', 'evaluator'),
    contextTokens: whole(256, 1_048_576).default(8192),
    tokenizer: z.enum(['auto', 'compatible', 'unicode']).default('auto'),
    /** Pairs of each kind in the judge check. 0 skips it. */
    judgeCheckPairs: whole(0, 500).default(20),
    sweep: z.record(z.string(), z.unknown()).overwrite(withTrimmedModels).prefault({}),
  })
  .superRefine((spec, context) => {
    const refuse = (path: (string | number)[], message: string): void =>
      context.addIssue({ code: 'custom', path, message })
    const hasBank = spec.data.some((entry) => entry.bank !== undefined)
    const hasFile = spec.data.some((entry) => entry.file !== undefined)
    if (hasBank && hasFile) refuse(['data'], 'Recorded and live results do not mix. Give banks and files a spec each.')
    spec.methods.forEach((entry, index) => {
      // A module's name is known only once it has been loaded.
      if (isModule(entry)) return
      const { name, label } = entry
      const needs = directMethods.find((method) => method.name === name)?.needs
      if (spec.methods.findIndex((other) => other.label === label) < index) {
        refuse(['methods', index], `Two methods are called "${label}". Remove one, or give it its own label.`)
      }
      if (needs === 'live' && hasBank) {
        refuse(
          ['methods', index],
          `${name} writes new personas, so it needs a live model and cannot run on a bank. Remove it, or use "file".`,
        )
      }
      if (needs === 'bank' && hasFile) {
        refuse(
          ['methods', index],
          `${name} needs every persona's response, so it runs on banks only. Record one with "bank record".`,
        )
      }
    })
    if (new Set(spec.seeds).size < spec.seeds.length) refuse(['seeds'], 'A seed is listed twice.')
    if (hasBank && spec.personas.file !== undefined)
      refuse(['personas', 'file'], 'A bank has its own personas. To try yours, use a data "file".')
    for (const role of ['judge', 'evaluator'] as const) {
      if (spec.thinking?.[role] && spec.judging === 'probabilities')
        refuse(
          ['thinking', role],
          'Probabilities are read from the first token, so the model cannot think. Use "judging: text".',
        )
    }
  })

export type DuelsSpec = z.output<typeof settings>

export const duelsSpec = settings
  // A sweep can be tried only on settings that are valid by themselves.
  .pipe(z.custom<DuelsSpec>().superRefine((spec, context) => checkSweep(spec, settings, context)))
  .transform(withDefaultModels)

/** A valid spec with one combination of its sweep's values. */
export function specWith(spec: DuelsSpec, choices: Choice[]): DuelsSpec {
  return choices.length === 0 ? spec : withDefaultModels(settings.parse(withChoices(spec, choices)))
}

/** Defaults are written into the spec, so that a stored run keeps its models if the defaults change. */
function withDefaultModels(spec: DuelsSpec): DuelsSpec {
  const models = { ...spec.models }
  if (spec.data.some((entry) => entry.file !== undefined)) {
    models.generator ??=
      text.safeParse(sweptValues(spec.sweep, 'models.generator')?.[0]).data ?? defaultModels.generator
    models.embedder ??= defaultModels.embedder
  }
  const judges = sweptValues(spec.sweep, 'feedback.judge')?.map((each) => judge.parse(each ?? 'rouge'))
  if ((judges ?? [spec.feedback.judge]).some(usesModel)) models.judge ??= defaultModels.judge
  return { ...spec, models }
}
