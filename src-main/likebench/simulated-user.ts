import { z } from 'zod'
import type { Judge } from '../duels/types.ts'
import type { Outcome } from '../foundation/outcome.ts'
import { prompt } from '../foundation/prompts.ts'
import type { Message } from '../models/types.ts'
import type { Moment } from '../store/conversations.ts'
import { describePrior, describeProfile } from './cohort/describe.ts'
import type { Profile } from './cohort/types.ts'
import { transcriptOf, type Dialogue } from './dialogue.ts'
import { answerTokens, phrase, wordsFor } from './phrase.ts'
import { planOf } from './role-slips.ts'
import type { Request, Speaker } from './speaker.ts'
import type { LikeBenchSpec } from './spec.ts'

export interface UserSettings {
  turns: number
  cohort: Pick<LikeBenchSpec['cohort'], 'detail'>
  tokens: Pick<LikeBenchSpec['tokens'], 'message'>
}

export interface SimulatedUser {
  write(moment: Moment, dialogue: Dialogue): Promise<Outcome<string>>
  /** Chooses between two replies to `message`. Only the choice comes back. */
  chooser(moment: Moment, dialogue: Dialogue, message: string): Judge
}

export interface UserRequests {
  write(moment: Moment, dialogue: Dialogue): Request
  choose(moment: Moment, dialogue: Dialogue, message: string, duel: Parameters<Judge['compare']>[0]): Request
}

const choice = z.object({ choice: z.enum(['A', 'B']) })

export function userRequests({ turns, cohort, tokens }: UserSettings, profile: Profile): UserRequests {
  const name = profile.name ?? 'User'
  const system = prompt('likebench/user', { profile: describeProfile(profile, cohort.detail) })
  const asking =
    (template: 'user-turn' | 'choose', values: Record<string, string | number>) =>
    (kept: Dialogue): Message[] => [
      { role: 'system', content: system },
      {
        role: 'user',
        content: prompt(`likebench/${template}`, { ...values, name, transcript: transcriptOf(kept, name) }),
      },
    ]
  return {
    write(moment, dialogue) {
      const prior = profile.priors[moment.session - 1]
      const opens = dialogue.at(-1)?.session !== moment.session
      const task = prompt(opens ? 'likebench/user-opens' : 'likebench/user-continues', { name })
      const messages = asking('user-turn', {
        ...moment,
        turns,
        prior: planOf(prior, moment, turns),
        task,
        words: wordsFor(tokens.message),
      })
      return { step: 'message', moment, dialogue, messages, maxTokens: answerTokens(tokens.message, 2) }
    },
    choose(moment, dialogue, message, { round, first, second }) {
      const prior = describePrior(profile.priors[moment.session - 1])
      const messages = asking('choose', { session: moment.session, prior, message, first, second })
      return { step: 'choice', moment, variant: round, dialogue, messages, maxTokens: answerTokens(0, 1) }
    },
  }
}

export function simulatedUser(speaker: Speaker, settings: UserSettings, profile: Profile): SimulatedUser {
  const requests = userRequests(settings, profile)
  // Under a plainer key, such as "message", small models slip into the assistant's role.
  const written = z
    .object({ questionOrRemarkToAssistant: phrase(settings.tokens.message) })
    .transform((answer) => answer.questionOrRemarkToAssistant)
  return {
    write: (moment, dialogue) => speaker.structured(requests.write(moment, dialogue), written),
    chooser: (moment, dialogue, message) => ({
      async compare(duel) {
        if (duel.first === duel.second) return { choice: 'tie' }
        const outcome = await speaker.structured(requests.choose(moment, dialogue, message, duel), choice)
        if (outcome.status === 'failed') return { choice: 'none', cause: outcome.cause }
        return { choice: outcome.value.choice === 'A' ? 'first' : 'second' }
      },
    }),
  }
}
