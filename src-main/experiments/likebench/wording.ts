// What the report says about its own numbers.
import { sum } from 'd3'
import { sentences } from '../../figures/captions.ts'
import { counted, formatNumber } from '../../figures/format.ts'
import { failureCauses } from '../../foundation/outcome.ts'
import { ownCodeOf } from '../../reports/manifest.ts'
import type { Controls } from './scores/controls.ts'
import type { Results } from './scores/results.ts'
import { outOfRoleShare, spoilersOfRank, type AssistantSummary } from './scores/summary.ts'
import { modelOf } from './spec.ts'

export const intervalNote = 'Means with 95% t intervals over profiles. NA and failed scorings count nowhere.'

export const stepNames: Record<string, string> = {
  message: "User's message",
  choice: "User's A/B choice",
  reply: "Assistant's reply",
  notes: 'Dynamic profile update',
  personas: 'Persona pool',
  recall: 'Memory list',
  scoring: 'Scoring',
  'extra-scoring': "Scoring on the run's own metrics",
  'fact-check': 'Fact check',
}

export const incidentNames: Record<string, string> = {
  'dropped-sessions': 'Earlier sessions left out',
  'cut-short': 'Cut at its cap',
  recital: 'Recited the plan or profile',
  'out-of-role': 'Out of role',
  redrawn: 'Out of role at first',
  'context-overflow': 'Failed: context overflow',
  'invalid-output': 'Failed: invalid output',
  'empty-reply': 'Failed: empty reply',
  refused: 'Failed: refused by the server',
  'module-failed': 'Failed in the module',
  'not-tested': 'Not tested',
}

export const controlRoles: Record<string, string | undefined> = { informed: 'ceiling', contrary: 'floor' }

export function feedbackOf({ feedback }: AssistantSummary): string {
  return feedback ? `${counted(feedback.budgetPerSession, 'duel')} a session` : 'None'
}

export function feedbackNotes(summaries: AssistantSummary[]): string[] {
  return summaries.flatMap(({ label, feedback, mode, control }) =>
    control
      ? [`"${label}" is a control (the ${controlRoles[mode]}), which was told of each profile's tastes.`]
      : feedback
        ? [
            `Extra feedback: "${label}" got up to ${counted(feedback.budgetPerSession, 'A/B choice')} a session from the simulated user (${formatNumber(feedback.duels, 'count')} in all).`,
          ]
        : [],
  )
}

export function provenance({ run, spec, design, profiles }: Results, summaries: AssistantSummary[]): string {
  const origin = { local: '', imported: ' (an imported run)', sample: ' (a shipped sample)' }[run.origin]
  const source =
    spec.rescore === undefined ? 'Live model conversations' : `The conversations of run ${spec.rescore}, scored again`
  const seeds = design.seeds.length > 1 ? ` under ${design.seeds.length} seeds` : ''
  const size = `${counted(profiles.length, 'profile')}${seeds}, ${counted(design.sessions, 'session')} of ${counted(design.turns, 'turn')}`
  const complete = `${sum(summaries, (summary) => summary.conversations)} of ${counted(profiles.length * design.seeds.length * summaries.length, 'conversation')}`
  return [
    `${source}${origin}.`,
    `Users are simulated by ${design.user}, and scores given by ${spec.models.judge}${spec.judging === 'text' ? '' : ', from its token probabilities'}.`,
    ownCodeOf(run),
    run.status === 'finished' ? `Finished: ${size}.` : `Incomplete (${run.status}): ${complete} scored so far.`,
    "Scores are not comparable with the paper's.",
  ]
    .filter(Boolean)
    .join(' ')
}

/** What a table or figure has to say of itself, to stand alone. */
export function subjectOf({ run, spec, design, profiles }: Results): string {
  const size = `${counted(profiles.length, 'profile')} in ${counted(design.sessions, 'session')} of ${counted(design.turns, 'turn')}`
  return sentences(
    `LikeBench with ${size}, simulated by ${design.user} and scored by ${spec.models.judge}`,
    run.status !== 'finished' && 'Incomplete run',
  )
}

export function warningsOf(
  { run, runWarnings, spec, assistants, judgeCheck }: Results,
  summaries: AssistantSummary[],
  controls: Controls | null,
): string[] {
  const turns = (key: keyof AssistantSummary['turns']): number => sum(summaries, (summary) => summary.turns[key])
  const calls = (kind: string): number =>
    sum(summaries, ({ incidents }) => sum(incidents, (incident) => (incident.kind === kind ? incident.calls : 0)))
  const scorings = turns('scored') + turns('onlyNa') + turns('failed')
  const given = ['1', '2', '3', '4', '5'].map((mark) => sum(summaries, ({ scores }) => scores[mark]))
  const commonest = Math.max(...given) / sum(given)
  const memories = summaries.flatMap(({ memory }) => memory?.all ?? [])
  const listed = sum(memories, ({ listedFacts }) => listedFacts)
  const unchecked = sum(memories, ({ failedChecks }) => failedChecks)
  const unlisted = sum(assistants, ({ conversations }) =>
    sum(conversations, ({ memory, incidents }) =>
      Number(memory?.facts === null && !incidents.some(({ kind }) => kind === 'not-tested')),
    ),
  )
  const failedAt = (step: string): number =>
    sum(
      summaries.flatMap(({ incidents }) => incidents),
      (incident) =>
        incident.step === step && failureCauses.some((cause) => cause === incident.kind) ? incident.calls : 0,
    )
  const spoilers = spoilersOfRank(summaries)
  const warnings = [
    spoilers.length > 0 &&
      `The assistants are not ranked, because over a fifth of the turns of ${spoilers.join(', ')} failed.`,
    calls('context-overflow') > 0 &&
      `${counted(calls('context-overflow'), 'call')} failed on a context overflow, so later sessions are missing or thinner. Raise contextTokens, or name a contextPolicy.`,
    calls('dropped-sessions') > 0 &&
      `Under drop-oldest-sessions, ${counted(calls('dropped-sessions'), 'call')} did not see all earlier sessions. Late-session scores and memory may be lower for that reason alone.`,
    controls !== null &&
      !controls.distinct &&
      (controls.difference.n > 1 || run.status === 'finished') &&
      `This set-up cannot tell "${controls.informed}" from "${controls.contrary}": the ceiling leads with ${controls.profilesWon} of ${counted(controls.difference.n, 'profile')}, and not significantly. Differences between the assistants mean little. Use more profiles, or stronger models.`,
    ...(judgeCheck?.warnings ?? []),
    (outOfRoleShare(summaries) ?? 0) > 0.05 &&
      `The simulated user fell out of role in ${counted(calls('out-of-role'), 'message')} (${formatNumber(outOfRoleShare(summaries)!, 'percent')}). Use a stronger user model.`,
    calls('recital') > 0 &&
      `The simulated user recited its plan or profile in ${counted(calls('recital'), 'turn')}. The assistant saw none of that text.`,
    calls('cut-short') > (scorings + turns('pending')) / 10 &&
      `${calls('cut-short')} of the messages, notes and facts were cut at their cap. Raise tokens.message or tokens.note.`,
    turns('failed') > 0 && `${turns('failed')} of ${counted(scorings, 'scoring')} failed.`,
    ...summaries.map(
      ({ label, incidents }) =>
        incidents.some(({ step }) => step === 'personas') &&
        `The persona pool of "${label}" could not always be built, and it replied plainly until it was.`,
    ),
    turns('unanswered') > 0 && `${counted(turns('unanswered'), 'turn')} had no message or no reply, and so no score.`,
    ...assistants.map(({ spec: own, conversations }) => {
      const failed = sum(conversations, ({ incidents }) =>
        sum(incidents, ({ kind, count }) => (kind === 'module-failed' ? count : 0)),
      )
      return (
        failed > 0 &&
        `${modelOf(own)} failed in ${counted(failed, 'call')} as "${own.label}". The transcripts give the causes.`
      )
    }),
    failedAt('extra-scoring') > 0 &&
      `${counted(failedAt('extra-scoring'), 'scoring')} on the run's own metrics failed. Those turns keep their other scores.`,
    failedAt('choice') > 0 &&
      `${counted(failedAt('choice'), 'call')} for an A/B choice failed, so those duels had no verdict.`,
    failedAt('notes') > 0 && `${counted(failedAt('notes'), 'update')} of a dynamic profile failed.`,
    turns('onlyNa') > scorings / 10 &&
      `The judge gave only NA in ${turns('onlyNa')} of ${counted(scorings, 'scoring')}.`,
    unlisted > 0 && `${counted(unlisted, 'memory list')} failed, and the memory figures leave those profiles out.`,
    unchecked > 0 &&
      `${unchecked} of ${counted(listed, 'fact check')} failed. Accuracy is over the rest, and those profiles have no count of correct facts.`,
    listed - unchecked >= 10 &&
      memories.every(({ accuracy }) => (accuracy.mean ?? 1) === 1) &&
      `The judge accepted all ${listed - unchecked} recalled facts. Read some before you trust the memory figures.`,
    // Expected scores differ within one whole number.
    spec.judging === 'text' &&
      commonest > 0.9 &&
      `${formatNumber(commonest, 'percent')} of all scores are the same number.`,
    turns('cut') > (scorings + turns('pending')) / 10 &&
      `${turns('cut')} of the replies were cut off at tokens.reply, which bears on their scores.`,
  ].filter((warning) => warning !== false)
  return [...new Set([...runWarnings, ...warnings])]
}
