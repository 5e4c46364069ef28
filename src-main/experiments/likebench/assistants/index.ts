import type { BuiltInSpec } from '../assistant-spec.ts'
import { duelAssistant } from './duels.ts'
import { dynamicProfileAssistant } from './dynamic-profile.ts'
import { plainAssistant } from './plain.ts'
import { retrievalAssistant } from './retrieval.ts'
import type { Assistant, AssistantContext } from './types.ts'

export function builtInAssistant(context: AssistantContext, spec: BuiltInSpec): Assistant {
  switch (spec.mode) {
    // A control differs in its instructions alone.
    case 'informed':
    case 'contrary':
    case 'plain':
      return plainAssistant(context)
    case 'dynamic-profile':
      return dynamicProfileAssistant(context)
    case 'retrieval':
      return retrievalAssistant(context, spec.memories)
    case 'duels':
      return duelAssistant(context, spec)
  }
}
