// How long a model's texts are, and how many questions a turn takes, can only be learnt by asking. So a pilot plays and
// scores the run's first turns. The run later finds these calls in the store.
import { mean, rollup } from 'd3'
import { observed } from '../../../models/observed.ts'
import { estimateTokens } from '../../../models/tokens.ts'
import { readTurns } from '../../../store/conversations.ts'
import { builtIn, type AssistantSpec, type BuiltInSpec } from '../assistant-spec.ts'
import { describePrior, describeProfile } from '../cohort/describe.ts'
import type { Profile } from '../cohort/schema.ts'
import type { Design } from '../design.ts'
import { rubricJudge } from '../judge/judge.ts'
import { speakerFor, type ModelContext } from '../play/context.ts'
import { builtInFor, momentsOf } from '../play/conversation.ts'
import { dialogueOf, type Dialogue, type Exchange } from '../play/dialogue.ts'
import { simulatedUser } from '../play/simulated-user.ts'
import type { Usual } from './demands.ts'

export interface Pilot extends Usual {
  /** The mean tokens of a reply, by model and purpose. */
  replyTokens: Map<string, Map<string, number>>
  /** How far it took each of its conversations, which are with the first profile under the first seed. */
  progress: { assistant: AssistantSpec; played: number; scored: number }[]
}

/** Each model's first assistant plays this many turns at most, and the first of those conversations is scored. */
const mostTurns = { played: 3, scored: 2 }

export async function runPilot(context: ModelContext, design: Design, profile: Profile): Promise<Pilot> {
  const { spec, db } = context
  const [seed] = design.seeds
  const replies: { model: string; purpose: string; tokens: number }[] = []
  const gateway = observed(context.gateway, ({ model, purpose }, { replyTokens }) =>
    replies.push({ model, purpose, tokens: replyTokens }),
  )
  const shared = { ...context, gateway }

  const dialogues = new Map<AssistantSpec, Dialogue>()
  if (spec.rescore === undefined) {
    for (const [assistant] of Map.groupBy(builtIn(spec.assistants), ({ model }) => model).values())
      dialogues.set(assistant, await playOpening(shared, assistant, profile, seed))
  } else {
    const [assistant] = design.assistants
    const turns = readTurns(db, { runId: spec.rescore, assistant: assistant.label, profile: profile.id, seed })
    // Only turns that follow each other from the first have a known moment.
    const opening = turns.slice(0, Math.min(design.turns, mostTurns.scored))
    dialogues.set(assistant, opening.every(({ reply }) => reply !== null) ? dialogueOf(opening) : [])
  }

  const scored = ([...dialogues.values()].at(0) ?? []).slice(0, mostTurns.scored)
  const speaker = speakerFor(shared, profile, spec.seed, 'judge', spec.models.judge, [])
  const judge = rubricJudge(speaker, spec, describeProfile(profile, spec.cohort.detail))
  let questionsPerTurn: number | undefined
  for (const index of scored.keys()) {
    const turn = [
      { session: 1, turn: index + 1 },
      scored.slice(0, index + 1),
      describePrior(profile.priors[0]),
    ] as const
    const before = replies.length
    const seven = await judge.score(...turn)
    // A first turn has the questions about the person's tastes too, and none about a callback.
    if (index > 0) questionsPerTurn = replies.length - before
    if (seven.status === 'ok' && spec.metrics?.length) await judge.scoreExtras(...turn)
  }

  const exchanges = [...dialogues.values()].flat()
  return {
    exchangeTokens: mean(exchanges, ({ message, reply }) => estimateTokens(message + reply)),
    questionsPerTurn,
    replyTokens: rollup(
      replies,
      (alike) => mean(alike, ({ tokens }) => tokens)!,
      ({ model }) => model,
      ({ purpose }) => purpose,
    ),
    progress: [...dialogues].map(([assistant, dialogue], index) => ({
      assistant,
      played: dialogue.length,
      scored: index === 0 ? scored.length : 0,
    })),
  }
}

/** The start of the first session, up to the first failure. */
async function playOpening(
  context: ModelContext,
  spec: BuiltInSpec,
  profile: Profile,
  seed: number,
): Promise<Dialogue> {
  const user = simulatedUser(
    speakerFor(context, profile, seed, 'user', context.spec.models.user, []),
    context.spec,
    profile,
  )
  const assistant = builtInFor(context, spec, profile, seed, [])
  const dialogue: Exchange[] = []
  for (const moment of momentsOf({ sessions: 1, turns: Math.min(context.spec.turns, mostTurns.played) })) {
    const written = await user.write(moment, dialogue)
    if (written.status === 'failed') break
    const message = written.value
    const { reply } = await assistant.answer({
      moment,
      dialogue,
      message,
      chooser: user.chooser(moment, dialogue, message),
    })
    if (reply.status === 'failed') break
    dialogue.push({ session: 1, message, reply: reply.value.text.trim() })
  }
  return dialogue
}
