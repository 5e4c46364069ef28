import { greatest } from 'd3'
import { z } from 'zod'
import type { Judge } from '../../../methods/types.ts'
import type { Outcome } from '../../../foundation/outcome.ts'
import { prompt } from '../../../foundation/prompts.ts'
import { letters, softVerdict } from '../../../judges/probabilities.ts'
import type { Message } from '../../../models/types.ts'
import type { Moment } from '../../../store/conversations.ts'
import { describePrior, describeProfile } from '../cohort/describe.ts'
import type { Profile } from '../cohort/schema.ts'
import { transcriptOf, type Dialogue } from './dialogue.ts'
import { answerTokens, phrase, wordsFor } from './phrase.ts'
import { planOf, roleSlip, secretsOf, withoutRecitals } from './role-slips.ts'
import type { Request, Speaker } from './speaker.ts'
import type { LikeBenchSpec } from '../spec.ts'

export interface UserSettings extends Pick<LikeBenchSpec, 'turns' | 'judging' | 'outOfRole'> {
  cohort: Pick<LikeBenchSpec['cohort'], 'detail'>
  tokens: Pick<LikeBenchSpec['tokens'], 'message'>
}

export interface SimulatedUser {
  /** A message that recites neither plan nor profile. */
  write(moment: Moment, dialogue: Dialogue): Promise<Outcome<string>>
  /** Chooses between two replies to `message`. Only the choice comes back. */
  chooser(moment: Moment, dialogue: Dialogue, message: string): Judge
}

export interface UserRequests {
  write(moment: Moment, dialogue: Dialogue): Request
  choose(moment: Moment, dialogue: Dialogue, message: string, duel: Parameters<Judge['compare']>[0]): Request
}

const draws = 5
const choice = z.object({ choice: z.enum(['A', 'B']) })

export function userRequests({ turns, cohort, tokens, judging }: UserSettings, profile: Profile): UserRequests {
  const name = profile.name ?? 'User'
  const system = prompt('likebench/user', { profile: describeProfile(profile, cohort.detail) })
  const asking =
    (template: 'user-turn' | 'choose' | 'choose-letter', values: Record<string, string | number>) =>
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
      const messages = asking(judging === 'text' ? 'choose' : 'choose-letter', {
        session: moment.session,
        prior,
        message,
        first,
        second,
      })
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
  const profileSecrets = secretsOf(describeProfile(profile, settings.cohort.detail))

  /**
   * A recital is drawn again, and so is a slip of role where the spec says so. If every draw slips, the first is sent.
   * If every draw recites, the one with most left is sent without those sentences.
   */
  async function draw(request: Request): Promise<Outcome<string>> {
    const { moment } = request
    const secrets = [profileSecrets, secretsOf(planOf(profile.priors[moment.session - 1], moment, settings.turns))]
    const drafts: string[] = []
    const slips: string[] = []
    const send = (text: string, variant: number): Outcome<string> => {
      if (drafts.length > 0) speaker.note(request, 'recital', `Draw ${variant + 1} was sent instead.`)
      return { status: 'ok', value: speaker.whole(request, text, settings.tokens.message) }
    }
    let firstSlip: [text: string, variant: number] | undefined
    for (let variant = 0; variant < draws; variant++) {
      const outcome = await speaker.structured({ ...request, variant }, written)
      if (outcome.status === 'failed' && variant === 0) return outcome
      if (outcome.status === 'failed') break
      const text = outcome.value
      const slip = settings.outOfRole === 'redraw' && roleSlip(text, request.dialogue)
      if (withoutRecitals(text, secrets) !== text) drafts.push(text)
      else if (slip) {
        slips.push(slip)
        firstSlip ??= [text, variant]
      } else {
        if (firstSlip) speaker.note(request, 'redrawn', `${slips[0]} Draw ${variant + 1} was sent instead.`)
        return send(text, variant)
      }
    }
    if (firstSlip) return send(...firstSlip)
    const best = greatest(drafts, (draft) => withoutRecitals(draft, secrets).length)!
    const rest =
      withoutRecitals(best, secrets) && withoutRecitals(speaker.whole(request, best, settings.tokens.message), secrets)
    const detail = `Every draw did, so ${rest ? 'the recited sentences were removed' : 'the turn failed'}.`
    speaker.note(request, 'recital', detail)
    return rest ? { status: 'ok', value: rest } : { status: 'failed', cause: 'invalid-output', detail }
  }

  return {
    async write(moment, dialogue) {
      const request = requests.write(moment, dialogue)
      const outcome = await draw(request)
      const slip = outcome.status === 'ok' && roleSlip(outcome.value, dialogue)
      if (slip) speaker.note(request, 'out-of-role', slip)
      return outcome
    },
    chooser: (moment, dialogue, message) => ({
      async compare(duel) {
        if (duel.first === duel.second) return { choice: 'tie' }
        if (settings.judging === 'probabilities') {
          return softVerdict(duel.first, duel.second, (first, second) =>
            speaker.probabilities(requests.choose(moment, dialogue, message, { ...duel, first, second }), letters),
          )
        }
        const outcome = await speaker.structured(requests.choose(moment, dialogue, message, duel), choice)
        if (outcome.status === 'failed') return { choice: 'none', cause: outcome.cause }
        return { choice: outcome.value.choice === 'A' ? 'first' : 'second' }
      },
    }),
  }
}
