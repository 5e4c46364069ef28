import { templatesOf, type PromptName } from '../../foundation/prompts.ts'
import type { Judging } from '../../judges/judging.ts'
import { poolPrompts } from '../../personas/pool.ts'
import type { AssistantEntry } from './assistant-spec.ts'
import { probabilityPrompts } from './judge/probabilities.ts'
import type { RubricSettings } from './judge/rubrics.ts'
import type { LikeBenchSpec } from './spec.ts'

const named = (...names: string[]): PromptName[] => names.map((name): PromptName => `likebench/${name}`)

export function judgePrompts(settings: RubricSettings & { judging: Judging; rescore?: string }): PromptName[] {
  // A run that scores again may inherit its way of judging, and its rubrics.
  const inherits = settings.rescore !== undefined
  const { judging, rubrics, metrics } = settings
  const ofProbabilities = [
    ...probabilityPrompts,
    ...(inherits || rubrics || metrics ? named('rate-rubric', 'applies-rubric') : []),
  ]
  const ofText = [
    ...named('judge', 'rubric', 'score', 'score-per-metric', 'score-per-turn', 'check-fact', 'check-prior'),
    ...(inherits || metrics ? named('score-extra') : []),
  ]
  return inherits ? [...ofProbabilities, ...ofText] : judging === 'text' ? ofText : ofProbabilities
}

/** The templates that a run of this spec uses. */
export function likebenchPrompts(spec: LikeBenchSpec): Record<string, string> {
  if (spec.rescore !== undefined) return templatesOf(judgePrompts(spec))
  const ofMode: Record<AssistantEntry['mode'], PromptName[]> = {
    plain: [],
    'dynamic-profile': named('update-notes', 'with-notes'),
    duels: [...named('with-persona', spec.judging === 'text' ? 'choose' : 'choose-letter'), ...poolPrompts],
    retrieval: named('with-memories'),
    informed: named('informed'),
    contrary: named('contrary', 'contrary-rules', 'contrary-turn'),
    endpoint: [],
    module: [],
  }
  return templatesOf([
    ...named('assistant', 'new-session', 'user', 'user-opens', 'user-continues', 'user-turn'),
    ...spec.assistants.flatMap(({ mode }) => ofMode[mode]),
    ...(spec.memory ? named('recall') : []),
    ...judgePrompts(spec),
  ])
}
