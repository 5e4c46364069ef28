import { z } from 'zod'
import { facets, taxonomy } from './taxonomy.ts'
import { metrics, priorTurns, profileTypes } from './types.ts'

/** docs/cohort.md states these. */
export const cohortLimits = { bytes: 20 * 1024 * 1024, profiles: 1000, priors: 100, listItems: 50, characters: 4000 }

const textUpTo = (limit: number): z.ZodString =>
  z.string().trim().min(1, 'empty. Give some text.').max(limit, `too long. Use at most ${limit} characters.`)
const text = textUpTo(cohortLimits.characters)
const label = textUpTo(200)

const digitsAsNumber = (given: unknown): unknown =>
  typeof given === 'string' && /^\s*-?\d+(\.\d+)?\s*$/.test(given) ? Number(given) : given

/** Also in quotes, as spreadsheets and command lines give it. */
export function wholeNumber(low: number, high: number): z.ZodType<number, number | string> {
  const advice = `out of range. Give a whole number from ${low} to ${high}.`
  return z.preprocess<unknown, z.ZodInt, number | string>(digitsAsNumber, z.int().min(low, advice).max(high, advice))
}

export const seedSchema = wholeNumber(0, Number.MAX_SAFE_INTEGER)

/** Counts the items before reading any, so that a list past its limit is refused at once. */
const listOf = <Item extends z.ZodType>(item: Item, low: number, high: number): z.ZodType<z.output<Item>[]> =>
  z
    .array(z.unknown())
    .min(low, 'empty. Give at least one.')
    .max(high, `too many. The limit is ${high}.`)
    .pipe(z.array(item) as z.ZodType<z.output<Item>[], unknown[]>)

/** A key with no value, as YAML and many exporters write it, counts as left out. */
const optional = <Value extends z.ZodType>(value: Value): z.ZodOptional<z.ZodType<z.output<Value> | undefined>> =>
  z.preprocess((given) => (given === null || given === '' ? undefined : given), value.optional()).optional()

const list = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z.preprocess((given) => given ?? [], listOf(item, 0, cohortLimits.listItems)).default([])

/** "Anti Social" and "antisocial" can only mean "anti-social". Any other value is left as it is. */
function spelledAs(names: readonly string[]): (given: unknown) => unknown {
  const letters = (word: string): string =>
    word
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[\s._-]/g, '')
  const spellings = new Map(names.map((name) => [letters(name), name]))
  return (given) => (typeof given === 'string' && spellings.get(letters(given))) || given
}

const choice = <const Name extends string>(names: readonly Name[]): z.ZodType<Name> =>
  z.preprocess(spelledAs(names), z.enum(names))

/** Free text, but in the taxonomy's spelling where it has one, so that filters and counts agree. */
const labelLike = (names: string[]): z.ZodType<string> => z.preprocess(spelledAs(names), label)

const id = z.preprocess(
  (given) => (Number.isSafeInteger(given) ? String(given) : given),
  label.regex(/^[^/\\?#%\p{Cc}]*$/u, 'has one of / \\ ? # % or a control character. Remove it.'),
)
const turn = wholeNumber(1, priorTurns)

export const priorSchema = z.strictObject({
  agenda: text,
  constraints: list(text),
  disclosures: list(z.strictObject({ turn, fact: text })),
  twists: list(z.strictObject({ turn, kind: choice(['contrarian', 'surprise']), event: text })),
  callbacks: list(z.strictObject({ session: wholeNumber(1, cohortLimits.priors), topic: text })),
  metrics: list(choice(metrics)),
})

const priors = listOf(priorSchema, 1, cohortLimits.priors).superRefine((all, context) => {
  for (const [index, { callbacks }] of all.entries()) {
    for (const [place, { session }] of callbacks.entries()) {
      if (session <= index) continue
      const advice = index === 0 ? 'Remove it.' : `Name a session from 1 to ${index}.`
      const message = `session ${index + 1} cannot call back to session ${session}, which is not earlier. ${advice}`
      context.addIssue({ code: 'custom', path: [index, 'callbacks', place, 'session'], message })
    }
  }
})

export const profileSchema = z.strictObject({
  id,
  type: choice(profileTypes),
  name: optional(label),
  archetype: optional(labelLike(taxonomy.archetypes.map((archetype) => archetype.id))),
  demographics: optional(
    z.strictObject({
      age: wholeNumber(1, 120),
      gender: labelLike(Object.keys(taxonomy.demographics.genders)),
      ethnicity: labelLike(taxonomy.demographics.ethnicities),
    }),
  ),
  facets: z.strictObject(Object.fromEntries(facets.map((facet) => [facet.id, wholeNumber(1, 5)]))),
  style: z.strictObject(Object.fromEntries(taxonomy.style.map((each) => [each.id, choice(Object.keys(each.options))]))),
  interests: list(listOf(label, 1, 5)),
  summary: optional(text),
  knowledge: list(text),
  behaviors: list(text),
  motivations: list(text),
  lifeEvents: list(text),
  relationships: list(text),
  priors,
})

const profiles = listOf(profileSchema, 1, cohortLimits.profiles).superRefine((all, context) => {
  const ids = all.map((profile) => profile.id)
  for (const [index, each] of ids.entries()) {
    if (ids.indexOf(each) === index) continue
    const message = `"${each}" is also the id of profiles[${ids.indexOf(each)}]. Give each profile its own.`
    context.addIssue({ code: 'custom', path: [index, 'id'], message })
  }
})

export const cohortSchema = z.strictObject({
  format: choice(['persona-lab-cohort']).default('persona-lab-cohort'),
  /** Of the file format. */
  version: z
    .preprocess(digitsAsNumber, z.literal(1, 'this release reads version 1 only. Give 1, or update Persona Lab.'))
    .default(1),
  name: optional(label),
  /** Of the content. Scores are comparable within one edition. */
  edition: optional(wholeNumber(1, 1_000_000)),
  /** Who wrote it. */
  source: optional(text),
  /** The sampler's seed, where the profiles were sampled. */
  seed: optional(seedSchema),
  profiles,
})

/** The hidden plan of one session. `profile.priors[0]` is session 1. */
export type Prior = z.output<typeof priorSchema>
export type Profile = z.output<typeof profileSchema>
export type Cohort = z.output<typeof cohortSchema>
