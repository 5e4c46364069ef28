import { z } from 'zod'
import { duelMethodChoice } from '../methods/method-choice.ts'
import { judgingKey } from '../judges/judging.ts'
import { defaultModels } from '../models/catalog.ts'
import { generationFields, limits, modelFields, modelName, personaFields } from './play/protocol.ts'
import { shippedPersonas } from './play/pool.ts'

export const scalePoints = 5

/** Its message quotes it, because a form has all the prompts of a list in one field. */
const promptText = z.string().max(limits.request, {
  error: ({ input }) => `"${String(input).slice(0, 40)}…" is too long. Shorten it to ${limits.request} characters`,
})

/** Empty lines are dropped, as a list pasted from a document has them. */
const promptList = z
  .array(z.string().trim())
  .transform((lines) => lines.filter(Boolean))
  .pipe(z.array(promptText).min(1, 'Give at least one prompt').max(200))

const question = z.strictObject({
  text: z.string().trim().min(1, 'Write the question, or remove it').max(500),
  /** A scale runs from 1, strongly disagree, to 5, strongly agree. */
  kind: z.enum(['scale', 'text']),
})

const fields = z.strictObject({
  conditions: z.array(duelMethodChoice).min(1, 'Choose at least one method').max(6),
  /** Within: everyone meets every condition. Between: each meets one. */
  assignment: z.enum(['within', 'between']).default('within'),
  prompts: promptList,
  testPrompts: promptList,
  rounds: z.int().min(1).max(limits.rounds).default(4),
  consent: z.string().trim().min(1, 'Write the consent text').max(20_000),
  /** Asks for a sample of the participant's writing. Empty asks for none. */
  writingQuestion: z.string().trim().max(1000).default(''),
  questions: z.array(question).max(30).default([]),
  models: z.strictObject({ ...modelFields, judge: modelName.default(defaultModels.judge) }).prefault({}),
  judging: judgingKey,
  personas: z.strictObject(personaFields).prefault({}),
  seed: z.int().min(0).default(1),
  ...generationFields,
})

export type Design = z.output<typeof fields>

export const designSchema = fields.superRefine(
  (design, context) => {
    for (const [path, message] of faultsOf(design)) context.addIssue({ code: 'custom', path: path.split('.'), message })
  },
  { when: ({ issues }) => issues.length === 0 },
)

/** How many conditions one participant meets. */
export function blockCount({ assignment, conditions }: Design): number {
  return assignment === 'within' ? conditions.length : 1
}

function* faultsOf(design: Design): Generator<[path: string, message: string]> {
  const twice = repeated(design.conditions.map(({ label }) => label))
  if (twice) yield ['conditions', `"${twice}" is there twice. Remove one, or change its options`]

  const blocks = blockCount(design)
  for (const list of ['prompts', 'testPrompts'] as const) {
    const { length } = design[list]
    if (length % blocks !== 0) {
      yield [list, `${length} cannot be shared equally among ${blocks} conditions. Give a multiple of ${blocks}`]
    }
  }
  const reused = repeated([...design.prompts, ...design.testPrompts])
  if (reused) {
    yield [
      design.prompts.filter((text) => comparable(text) === comparable(reused)).length > 1 ? 'prompts' : 'testPrompts',
      `"${reused}" is used twice. Each prompt is shown once, and the blind test needs ones not used for adapting`,
    ]
  }

  const { source, count } = design.personas
  const shipped = shippedPersonas().length
  if (source === 'shipped' && count > shipped)
    yield ['personas.count', `The shipped pool has ${shipped}. Ask for fewer`]
  if (source === 'writing' && !design.writingQuestion) {
    yield ['writingQuestion', 'Personas built from writing need a question that asks for some']
  }
}

function repeated(texts: string[]): string | undefined {
  const keys = texts.map(comparable)
  return texts.find((_, index) => keys.indexOf(keys[index]) !== index)
}

function comparable(text: string): string {
  return text
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/[.?!]+$/, '')
}
