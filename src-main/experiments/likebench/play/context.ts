import type { LoadedModule } from '../../../foundation/modules/load.ts'
import { thinkingTokensOf } from '../../../models/thinking.ts'
import type { Gateway, TextCall } from '../../../models/types.ts'
import type { Incident } from '../../../store/conversations.ts'
import type { Database } from '../../../store/database.ts'
import type { Profile } from '../cohort/schema.ts'
import type { LikeBenchSpec } from '../spec.ts'
import { createSpeaker, type Speaker } from './speaker.ts'

export interface ModelContext {
  spec: LikeBenchSpec
  db: Database
  gateway: Gateway
}

export interface ConversationContext extends ModelContext {
  runId: string
  /** By label. */
  modules: Map<string, LoadedModule>
  signal: AbortSignal
  /** Reports stored units of work: turns, scorings, recalls and checked recalls. */
  advance(stage: string, units: number): void
}

/** Assistants share a profile's owner and seeds, so identical dialogues get identical messages and scores. */
export function ownerOf(profile: Pick<Profile, 'id'>): string {
  return `likebench/${profile.id}`
}

export function speakerFor(
  { spec, gateway }: ModelContext,
  profile: Profile,
  seed: number,
  role: keyof LikeBenchSpec['temperature'],
  model: string,
  incidents: Incident[],
  otherRole?: TextCall['otherRole'],
): Speaker {
  return createSpeaker({
    otherRole,
    gateway,
    owner: ownerOf(profile),
    model,
    temperature: spec.temperature[role],
    thinkingTokens: thinkingTokensOf(spec.thinking, role),
    seed,
    contextPolicy: spec.contextPolicy,
    onIncident: (incident) => incidents.push(incident),
  })
}
