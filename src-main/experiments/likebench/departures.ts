// Where a run differs from the paper, in the words of its manifest.
import type { Run } from '../../store/runs.ts'
import { isDeepStrictEqual } from 'node:util'
import { isExternal } from './assistant-spec.ts'
import { judgeKeys, settingOf, type LikeBenchSpec } from './spec.ts'

export const notComparable =
  "The cohort, rubrics and prompts are not the paper's, so scores are not comparable with its scores."
const separateJudge = 'The judge is another model than the simulated user. In the paper they are one.'

export function departuresOf(spec: LikeBenchSpec, profiles: number): string[] {
  const size = [profiles, spec.sessions, spec.turns].join(' × ')
  const reworded = Object.entries(spec.rubrics ?? {}).flatMap(([metric, parts]) =>
    Object.keys(parts).length > 0 ? metric : [],
  )
  const thinkers = (['user', 'assistant', 'judge'] as const).filter((role) => spec.thinking?.[role])
  return [
    notComparable,
    size !== '50 × 10 × 5' && `Profiles × sessions × turns: ${size}, where the paper has 50 × 10 × 5.`,
    spec.models.judge !== spec.models.user && separateJudge,
    spec.judging === 'probabilities' &&
      "Scores are expectations over the judge's token probabilities, asked one metric at a time and without the session's plan.",
    spec.cohort.detail === 'brief' && 'The simulated user and the judge see brief profiles, with 4 of the 35 facets.',
    spec.assistants.some(({ mode }) => mode === 'duels') &&
      "Duel assistants get the simulated user's A/B choices. The paper's assistants get no feedback.",
    spec.assistants.some((entry) => isExternal(entry) || ('history' in entry && (entry.history ?? 'all') !== 'all')) &&
      "Some assistants keep their own memory, or get only part of the dialogue. The paper's get all of it with each message.",
    spec.assistants.some(({ mode }) => mode === 'endpoint') &&
      "An endpoint's model and code are not pinned, so the run does not say which versions answered.",
    reworded.length > 0 && `The spec rewords these rubrics: ${reworded.join(', ')}.`,
    thinkers.length > 0 && `These roles think before they answer: ${thinkers.join(', ')}.`,
    spec.contextPolicy !== 'refuse' && 'Where a prompt outgrows its window, the oldest sessions are left out of it.',
  ].filter((departure) => departure !== false)
}

/** A run that scores again keeps its source's departures, and names each setting that changed with the judge. */
export function rescoreDepartures(spec: LikeBenchSpec, source: Run, before: LikeBenchSpec, user: string): string[] {
  return [
    ...source.manifest.departures.filter((departure) => departure !== separateJudge),
    ...(spec.models.judge === user ? [] : [separateJudge]),
    `Scores again the conversations of run ${source.id}.`,
    ...(['rubrics', 'metrics'] as const).flatMap((key) =>
      isDeepStrictEqual(spec[key], before[key]) ? [] : `The judge has other ${key} than that of run ${source.id}.`,
    ),
    ...[...judgeKeys, 'contextTokens', 'thinking.judge'].flatMap((key) => {
      const [now, then] = [spec, before].map((each) => String(settingOf(each, key) ?? false))
      return now === then ? [] : `The judge has ${key}: ${now}, where that of run ${source.id} had ${then}.`
    }),
  ]
}
