import { probabilityJudge } from './probabilities.ts'
import type { Speaker } from '../play/speaker.ts'
import { textJudge } from './text.ts'
import type { JudgeSettings, RubricJudge } from './types.ts'

export function rubricJudge(speaker: Speaker, settings: JudgeSettings, profile: string): RubricJudge {
  return settings.judging === 'text'
    ? textJudge(speaker, settings, profile)
    : probabilityJudge(speaker, profile, settings)
}
