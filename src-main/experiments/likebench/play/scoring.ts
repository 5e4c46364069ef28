import { range } from 'd3'
import {
  readMemory,
  readScorings,
  readTurns,
  saveMemory,
  saveScoring,
  type Incident,
  type Moment,
  type StoredScoring,
} from '../../../store/conversations.ts'
import { describePrior, describeProfile } from '../cohort/describe.ts'
import type { Profile } from '../cohort/schema.ts'
import { rubricJudge } from '../judge/judge.ts'
import { speakerFor, type ConversationContext } from './context.ts'
import { dialogueOf, type Dialogue } from './dialogue.ts'

/** Scores a stored conversation turn by turn, each without what followed it, and checks the recalled facts. */
export async function judgeConversation(
  shared: ConversationContext,
  assistant: string,
  profile: Profile,
  seed: number,
): Promise<void> {
  const { spec, db, runId, signal } = shared
  const key = { runId, assistant, profile: profile.id, seed }
  const stage = `Scoring ${assistant} with ${profile.name ?? profile.id}`
  const incidents: Incident[] = []
  const speaker = speakerFor(shared, profile, spec.seed, 'judge', spec.models.judge, incidents)
  const judge = rubricJudge(speaker, spec, describeProfile(profile, spec.cohort.detail))
  const answered = readTurns(db, key).filter(({ reply }) => reply !== null)
  const dialogue = dialogueOf(answered)

  /** A failure on the spec's own metrics leaves the seven their scores. */
  async function score(moment: Moment, seen: Dialogue): Promise<StoredScoring> {
    const prior = describePrior(profile.priors[moment.session - 1])
    const seven = await judge.score(moment, seen, prior)
    if (seven.status === 'failed') return { ...moment, scores: null, reasons: {} }
    const extras = spec.metrics?.length ? await judge.scoreExtras(moment, seen, prior) : undefined
    if (extras?.status !== 'ok') return { ...moment, ...seven.value }
    const { scores, reasons } = extras.value
    const ofExtras = Object.keys(scores).flatMap((metric) => {
      const reason = reasons[metric] ?? reasons.turn
      return reason === undefined ? [] : [[metric, reason]]
    })
    return {
      ...moment,
      scores: { ...seven.value.scores, ...scores },
      reasons: { ...seven.value.reasons, ...Object.fromEntries(ofExtras) },
    }
  }

  for (const index of range(readScorings(db, key).length, answered.length)) {
    signal.throwIfAborted()
    const { session, turn } = answered[index]
    saveScoring(db, key, await score({ session, turn }, dialogue.slice(0, index + 1)), incidents.splice(0))
    shared.advance(stage, 1)
  }

  const memory = readMemory(db, key)
  if (!memory || memory.checks) return
  const checks = []
  for (const [index, { fact }] of (memory.facts ?? []).entries()) {
    const outcome = await judge.checkFact(dialogue, fact, index)
    checks.push(outcome.status === 'ok' ? outcome.value : null)
  }
  saveMemory(db, key, { ...memory, checks }, incidents.splice(0))
  shared.advance(stage, 1)
}
