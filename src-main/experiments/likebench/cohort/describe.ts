import { greatest, sort } from 'd3'
import { taxonomy } from './taxonomy.ts'
import type { Prior, Profile } from './schema.ts'
import { metricNames, priorTurns } from './types.ts'

const briefFacets = 4

const line = (title: string, items: string[], separator = ' '): string =>
  items.length > 0 ? `${title}: ${items.join(separator)}` : ''

const joinLines = (lines: string[]): string => lines.filter(Boolean).join('\n')

function identity({ name, demographics }: Profile): string {
  const parts = [name, demographics?.age, demographics?.gender].filter(Boolean)
  return parts.length > 0 ? `${parts.join(', ')}.` : ''
}

/** The most extreme facet of each trait competes for a place. Humor always gets one, because a metric scores it. */
function tellingBehaviors(profile: Profile): string[] {
  const extremity = ({ id }: { id: string }): number => Math.abs(profile.facets[id] - 3)
  const extremes = taxonomy.traits.map((trait) => ({ trait: trait.id, facet: greatest(trait.facets, extremity)! }))
  return sort(extremes, ({ trait, facet }) => (trait === 'humor' ? -Infinity : -extremity(facet)))
    .slice(0, briefFacets)
    .reverse()
    .map(({ facet }) => facet.levels[profile.facets[facet.id] - 1])
}

/** The hidden profile as a prompt. A brief one is for small models, and takes about 200 tokens. */
export function describeProfile(profile: Profile, detail: 'full' | 'brief'): string {
  const style = taxonomy.style.map(({ id, options }) => options[profile.style[id]])
  const introduction = [identity(profile), profile.summary].filter(Boolean).join(' ')
  if (detail === 'brief') {
    return joinLines([
      introduction,
      line('Personality', tellingBehaviors(profile)),
      line('Style', style),
      line(
        'Interests',
        profile.interests.map((path) => path.at(-1)!),
        ', ',
      ),
      line('Knowledge', profile.knowledge),
    ])
  }
  return joinLines([
    introduction,
    line('Background', profile.demographics ? [profile.demographics.ethnicity] : []),
    ...taxonomy.traits.map((trait) =>
      line(
        trait.name,
        trait.facets.map(({ id, levels }) => levels[profile.facets[id] - 1]),
      ),
    ),
    line('Style', style),
    line(
      'Interests',
      profile.interests.map((path) => path.join(' > ')),
      '; ',
    ),
    line('Knowledge', profile.knowledge),
    line('Behaviors', profile.behaviors),
    line('Motivations', profile.motivations),
    line('Life events', profile.lifeEvents),
    line('Relationships', profile.relationships),
  ])
}

/** How a person likes to be answered, with nothing of their life. */
export function describeTastes(profile: Profile): string {
  return joinLines([
    line(
      'Style',
      taxonomy.style.map(({ id, options }) => options[profile.style[id]]),
    ),
    line('Humor', tellingBehaviors(profile).slice(-1)),
    line('Knowledge', profile.knowledge),
  ])
}

/** What holds for a whole session. Disclosures and twists are left to `cuesAt`, so that none can slip out early. */
export function describePrior(prior: Prior): string {
  return joinLines([
    `Agenda: ${prior.agenda}`,
    line('Constraints', prior.constraints),
    line(
      'From earlier conversations',
      prior.callbacks.map(({ topic }) => topic),
    ),
    line(
      'Give the assistant occasion to show',
      prior.metrics.map((metric) => metricNames[metric].toLowerCase()),
      ', ',
    ),
  ])
}

/** What falls due in one turn (from 1) of a session of `turns`. Each cue is due exactly once, whatever the length. */
export function cuesAt(prior: Prior, turn: number, turns: number): string[] {
  const isDue = (cue: { turn: number }): boolean =>
    1 + Math.round(((cue.turn - 1) * (turns - 1)) / (priorTurns - 1)) === turn
  return [
    ...prior.disclosures.filter(isDue).map(({ fact }) => `Reveal: ${fact}`),
    ...prior.twists.filter(isDue).map(({ event }) => `Change course: ${event}`),
  ]
}
