import type { AssistantSpec } from '../spec.ts'
import { duelAssistant } from './duels.ts'
import { dynamicProfileAssistant } from './dynamic-profile.ts'
import { plainAssistant } from './plain.ts'
import type { Assistant, AssistantContext } from './types.ts'

export function createAssistant(context: AssistantContext, spec: AssistantSpec): Assistant {
  switch (spec.mode) {
    // A control differs in its system prompt alone.
    case 'informed':
    case 'contrary':
    case 'plain':
      return plainAssistant(context)
    case 'dynamic-profile':
      return dynamicProfileAssistant(context)
    case 'duels':
      return duelAssistant(context, spec)
  }
}
