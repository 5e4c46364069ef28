import { z } from 'zod'
import { dataEntry } from '../../datasets/entry.ts'
import { methodChoiceSchema } from '../../methods/method-choice.ts'
import { duelMethods } from '../../methods/index.ts'
import { duelJudges, type DuelJudgeName } from '../../judges/index.ts'
import { judgingKey } from '../../judges/judging.ts'
import { defaultModels } from '../../models/catalog.ts'
import { directMethods } from './direct-methods.ts'

const text = z.string().trim().min(1).max(4000)
const whole = (least: number, most: number): z.ZodNumber => z.number().int().min(least).max(most)
const values = <Value extends z.ZodType>(value: Value): z.ZodOptional<z.ZodArray<Value>> =>
  z
    .array(value)
    .min(1)
    .max(20)
    .refine((list) => new Set(list).size === list.length, 'A value is listed twice.')
    .optional()

const judge = z.enum(Object.keys(duelJudges) as DuelJudgeName[])
const flip = z.number().min(0).max(1)
const count = whole(2, 10_000)
const construction = z.enum(['rephrase', 'keywords'])

export const duelsSpec = z
  .strictObject({
    kind: z.literal('duels'),
    name: text.optional(),
    data: z.preprocess(
      (data: z.input<typeof dataEntry> | z.input<typeof dataEntry>[]) => (Array.isArray(data) || !data ? data : [data]),
      z.array(dataEntry).min(1).max(50),
    ),
    methods: z
      .array(methodChoiceSchema([...directMethods, ...duelMethods]))
      .min(1)
      .max(100)
      .prefault(['naive', 'id-tap']),
    rounds: whole(1, 1000).default(10),
    seeds: z.array(z.number().int()).min(1).max(100).default([1]),
    judging: judgingKey,
    feedback: z
      .strictObject({
        judge: judge.default('rouge'),
        flip: flip.default(0),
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
        count: count.default(400),
        construction: construction.default('rephrase'),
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
    contextTokens: whole(256, 1_048_576).default(8192),
    tokenizer: z.enum(['auto', 'compatible', 'unicode']).default('auto'),
    /** Pairs of each kind in the judge check. 0 skips it. */
    judgeCheckPairs: whole(0, 500).default(20),
    sweep: z
      .strictObject({
        personas: z.strictObject({ count: values(count), construction: values(construction) }).optional(),
        feedback: z.strictObject({ judge: values(judge), flip: values(flip) }).optional(),
        models: z
          .strictObject({
            generator: values(text),
            embedder: values(text),
            judge: values(text),
            evaluator: values(text),
          })
          .optional(),
      })
      .prefault({}),
  })
  .superRefine((spec, context) => {
    const refuse = (path: (string | number)[], message: string): void =>
      context.addIssue({ code: 'custom', path, message })
    const hasBank = spec.data.some((entry) => entry.bank !== undefined)
    const hasFile = spec.data.some((entry) => entry.file !== undefined)
    if (hasBank && hasFile) refuse(['data'], 'Recorded and live results do not mix. Give banks and files a spec each.')
    spec.methods.forEach(({ name, label }, index) => {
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
    if (hasBank && (spec.sweep.personas ?? spec.sweep.models?.generator)) {
      refuse(['sweep'], 'A bank has a fixed pool and generator, so a sweep cannot vary them. Use "file".')
    }
    const conditions = Object.values(spec.sweep).flatMap((group) => Object.values(group ?? {}))
    if (conditions.reduce((product, list) => product * (list?.length ?? 1), 1) > 200) {
      refuse(['sweep'], 'A sweep may have at most 200 combinations. Split it over several specs.')
    }
  })
  .transform((spec) => {
    // Defaults are written into the spec, so that a stored run keeps its models if the defaults change.
    const models = { ...spec.models }
    if (spec.data.some((entry) => entry.file !== undefined)) {
      models.generator ??= spec.sweep.models?.generator?.[0] ?? defaultModels.generator
      models.embedder ??= defaultModels.embedder
    }
    if ((spec.sweep.feedback?.judge ?? [spec.feedback.judge]).some((name) => duelJudges[name].usesModel))
      models.judge ??= defaultModels.judge
    return { ...spec, models }
  })

export type DuelsSpec = z.output<typeof duelsSpec>
