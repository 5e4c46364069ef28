import { mean } from 'd3'
import { prompt } from '../../../foundation/prompts.ts'
import { describeTastes } from '../cohort/describe.ts'
import { taxonomy } from '../cohort/taxonomy.ts'
import type { Profile } from '../cohort/schema.ts'
import type { BuiltInSpec } from '../assistant-spec.ts'
import type { AssistantContext } from '../assistants/types.ts'

/** This is the only way by which anything of a profile reaches an assistant, and only a control's prompt takes it. */
export function instructionsOf(assistant: BuiltInSpec, profile: Profile): Pick<AssistantContext, 'system' | 'remind'> {
  const system = assistant.system ?? prompt('likebench/assistant')
  if (assistant.mode === 'informed')
    return { system: prompt('likebench/informed', { system, tastes: describeTastes(profile) }) }
  if (assistant.mode !== 'contrary') return { system }
  // A small model soon drops rules that stand in its system prompt alone, and answers in the person's own manner.
  const rules = contraryRules(profile)
  return {
    system: prompt('likebench/contrary', { system, rules }),
    remind: (message) => prompt('likebench/contrary-turn', { message, rules }),
  }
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
