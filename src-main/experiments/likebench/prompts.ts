import { templatesOf, type PromptName } from '../../foundation/prompts.ts'
import type { Judging } from '../../judges/judging.ts'
import { poolPrompts } from '../../personas/pool.ts'
import { probabilityPrompts } from './judge/probabilities.ts'
import type { AssistantSpec, LikeBenchSpec } from './spec.ts'

const named = (...names: string[]): PromptName[] => names.map((name): PromptName => `likebench/${name}`)

export function judgePrompts(judging: Judging): PromptName[] {
  if (judging === 'probabilities') return probabilityPrompts
  return named('judge', 'rubric', 'score', 'score-per-metric', 'score-per-turn', 'check-fact', 'check-prior')
}

/** The templates that a run of this spec uses. */
export function likebenchPrompts(spec: LikeBenchSpec): Record<string, string> {
  // A run that scores again may inherit its way of judging.
  if (spec.rescore !== undefined) return templatesOf([...judgePrompts('probabilities'), ...judgePrompts('text')])
  const ofMode: Record<AssistantSpec['mode'], PromptName[]> = {
    plain: [],
    'dynamic-profile': named('update-notes', 'with-notes'),
    duels: [...named('with-persona', spec.judging === 'text' ? 'choose' : 'choose-letter'), ...poolPrompts],
    informed: named('informed'),
    contrary: named('contrary', 'contrary-rules'),
  }
  return templatesOf([
    ...named('assistant', 'new-session', 'user', 'user-opens', 'user-continues', 'user-turn'),
    ...spec.assistants.flatMap(({ mode }) => ofMode[mode]),
    ...(spec.memory ? named('recall') : []),
    ...judgePrompts(spec.judging),
  ])
}
