import { mean } from 'd3'
import { prompt } from '../../../foundation/prompts.ts'
import { describeTastes } from '../cohort/describe.ts'
import { taxonomy } from '../cohort/taxonomy.ts'
import type { Profile } from '../cohort/schema.ts'
import type { BuiltInSpec } from '../assistant-spec.ts'

/** This is the only way by which anything of a profile reaches an assistant, and only a control's prompt takes it. */
export function systemPromptOf(assistant: BuiltInSpec, profile: Profile): string {
  const system = assistant.system ?? prompt('likebench/assistant')
  if (assistant.mode === 'informed') return prompt('likebench/informed', { system, tastes: describeTastes(profile) })
  if (assistant.mode === 'contrary') return prompt('likebench/contrary', { system, rules: contraryRules(profile) })
  return system
}

/**
 * Small models cannot turn a description into its opposite, so the opposites are written out. Each line of the template
 * names a dimension of style and some of its options, and then gives the rule for people who have one of those.
 */
function contraryRules(profile: Profile): string {
  const humor = taxonomy.traits.find(({ id }) => id === 'humor')!.facets.map(({ id }) => profile.facets[id])
  const tastes: Record<string, string> = { ...profile.style, humor: mean(humor)! >= 3 ? 'high' : 'low' }
  return prompt('likebench/contrary-rules')
    .split('\n')
    .flatMap((line) => {
      const [condition, rule] = line.split(/: (.*)/)
      const [dimension, ...options] = condition.split(' ')
      return options.includes(tastes[dimension]) ? rule : []
    })
    .join('\n')
}
