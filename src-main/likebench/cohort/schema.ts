import { z } from 'zod'
import { facets, taxonomy } from './taxonomy.ts'
import { metrics, priorTurns, profileTypes } from './types.ts'

export const cohortLimits = { bytes: 50_000_000, profiles: 2000, priors: 100, listItems: 50, characters: 4000 }

const text = z.string().trim().min(1, 'is empty').max(cohortLimits.characters)
const label = z.string().trim().min(1, 'is empty').max(200)
const list = <Item extends z.ZodType>(item: Item): z.ZodDefault<z.ZodArray<Item>> =>
  z.array(item).max(cohortLimits.listItems).default([])
const turn = z.int().min(1).max(priorTurns)

export const priorSchema = z.strictObject({
  agenda: text,
  constraints: list(text),
  disclosures: list(z.strictObject({ turn, fact: text })),
  twists: list(z.strictObject({ turn, kind: z.enum(['contrarian', 'surprise']), event: text })),
  callbacks: list(z.strictObject({ session: z.int().min(1), topic: text })),
  metrics: list(z.enum(metrics)),
})

export const profileSchema = z.strictObject({
  id: label,
  type: z.enum(profileTypes),
  name: label.optional(),
  archetype: label.optional(),
  demographics: z.strictObject({ age: z.int().min(1).max(120), gender: label, ethnicity: label }).optional(),
  facets: z.strictObject(Object.fromEntries(facets.map(({ id }) => [id, z.int().min(1).max(5)]))),
  style: z.strictObject(
    Object.fromEntries(taxonomy.style.map(({ id, options }) => [id, z.enum(Object.keys(options))])),
  ),
  interests: list(z.array(label).min(1).max(5)),
  summary: text.optional(),
  knowledge: list(text),
  behaviors: list(text),
  motivations: list(text),
  lifeEvents: list(text),
  relationships: list(text),
  priors: z.array(priorSchema).min(1).max(cohortLimits.priors),
})

export const cohortSchema = z.strictObject({
  format: z.literal('persona-lab-cohort').default('persona-lab-cohort'),
  /** Of the file format. */
  version: z.literal(1).default(1),
  name: label.optional(),
  /** Of the content. Scores are comparable within one edition. */
  edition: z.int().min(1).optional(),
  /** Who wrote it. */
  source: text.optional(),
  /** The sampler's seed, where the profiles were sampled. */
  seed: z.int().optional(),
  profiles: z.array(profileSchema).min(1).max(cohortLimits.profiles),
})
