import { z } from 'zod'
import type { Outcome } from '../../../foundation/outcome.ts'
import { prompt } from '../../../foundation/prompts.ts'
import { seedFor } from '../../../foundation/random.ts'
import type { Gateway } from '../../../models/types.ts'
import { withoutStump } from '../play/phrase.ts'
import { describeProfile } from './describe.ts'
import { planPrior, type PriorPlan } from './prior-plan.ts'
import type { Outline } from './sampler.ts'
import type { Prior, Profile } from './schema.ts'
import { metricNames, priorTurns } from './types.ts'

export interface Writer {
  gateway: Gateway
  model: string
  seed: number
  /** Called for the life story and for each prior. */
  onPart(): void
}

/** Keeps a long series of priors inside a small window. */
const earlierShown = 10

const longestText = 200

const sentence = z
  .string()
  .trim()
  .min(12)
  .max(longestText)
  .transform((text) => withoutStump(text, longestText))
const twoSentences = z.array(sentence).length(2)

const lifeSchema = z.object({
  name: z
    .string()
    .trim()
    .min(2)
    .max(30)
    .transform((name) => name.split(/\s/)[0]),
  summary: sentence,
  knowledge: twoSentences,
  behaviors: twoSentences,
  motivations: twoSentences,
  lifeEvents: twoSentences,
  relationships: twoSentences,
})

/** A part that fails would cost the whole profile, so a second prompt follows the first one's retries. */
async function ask<Value>(
  { gateway, model, seed, onPart }: Writer,
  { purpose, key, prompts, maxTokens }: { purpose: string; key: string; prompts: [string, string]; maxTokens: number },
  schema: z.ZodType<Value>,
): Promise<Outcome<Value>> {
  const call = { owner: 'cohort', purpose, model, temperature: 0.8, maxTokens }
  const round = (index: number): Promise<Outcome<Value>> =>
    gateway.structured(
      { ...call, seed: seedFor('cohort', seed, key, index + 1), messages: [{ role: 'user', content: prompts[index] }] },
      schema,
    )
  const first = await round(0)
  const outcome = first.status === 'ok' ? first : await round(1)
  if (outcome.status === 'ok') onPart()
  return outcome
}

function priorPrompt(profile: Profile, plan: PriorPlan, shown: number): string {
  const { topic, disclosureTurn, twist, callback, metrics } = plan
  const { name = profile.id, priors } = profile
  const earlier = priors.map(({ agenda }, index) => `${index + 1}. ${agenda}`).slice(Math.max(0, priors.length - shown))
  const extras = [
    twist && prompt(`cohort/field-${twist.kind}`, { name, turn: twist.turn }),
    callback && prompt('cohort/field-callback', { session: callback, fact: priors[callback - 1].disclosures[0].fact }),
  ]
  return prompt('cohort/prior', {
    profile: describeProfile(profile, 'full'),
    earlier: earlier.join('\n') || '(none listed)',
    session: priors.length + 1,
    topic,
    flow: prompt(`cohort/flow-${profile.type}`),
    metrics: metrics.map((metric) => metricNames[metric].toLowerCase()).join(', '),
    name,
    turn: disclosureTurn,
    turns: priorTurns,
    extras: extras.filter(Boolean).join('\n'),
  }).trimEnd()
}

async function writePrior(writer: Writer, profile: Profile, plan: PriorPlan): Promise<Outcome<Prior>> {
  const isNew = (agenda: string): boolean => profile.priors.every((prior) => prior.agenda !== agenda)
  const fields: Record<string, z.ZodType<string>> = {
    agenda: sentence.refine(isNew, 'The agenda repeats an earlier one.'),
    constraint: sentence,
    disclosure: sentence,
    ...(plan.twist && { twist: sentence }),
    ...(plan.callback && { callback: sentence }),
  }
  const key = `${profile.id} prior ${profile.priors.length + 1}`
  // A small model copies the earlier agendas that it is shown, so the second prompt has none.
  const prompts: [string, string] = [priorPrompt(profile, plan, earlierShown), priorPrompt(profile, plan, 0)]
  const written = await ask(writer, { purpose: 'prior', key, prompts, maxTokens: 400 }, z.object(fields))
  if (written.status === 'failed') return written
  const { agenda, constraint, disclosure, twist, callback } = written.value
  const prior = {
    agenda,
    constraints: [constraint],
    disclosures: [{ turn: plan.disclosureTurn, fact: disclosure }],
    twists: plan.twist ? [{ ...plan.twist, event: twist }] : [],
    callbacks: plan.callback ? [{ session: plan.callback, topic: callback }] : [],
    metrics: plan.metrics,
  }
  return { status: 'ok', value: prior }
}

/** A life story, then each session's prior in the light of those before it. */
export async function writeProfile(writer: Writer, outline: Outline, sessions: number): Promise<Outcome<Profile>> {
  const blank = { knowledge: [], behaviors: [], motivations: [], lifeEvents: [], relationships: [], priors: [] }
  const content = prompt('cohort/life', { sketch: describeProfile({ ...outline, ...blank }, 'full') })
  const life = await ask(
    writer,
    { purpose: 'life story', key: outline.id, prompts: [content, content], maxTokens: 800 },
    lifeSchema,
  )
  if (life.status === 'failed') return life
  const profile: Profile = { ...outline, ...life.value, priors: [] }
  for (let session = 1; session <= sessions; session++) {
    const prior = await writePrior(writer, profile, planPrior(writer.seed, outline, session))
    if (prior.status === 'failed') return prior
    profile.priors.push(prior.value)
  }
  return { status: 'ok', value: profile }
}
