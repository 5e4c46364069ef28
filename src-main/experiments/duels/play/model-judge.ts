import type { Evidence, ModelJudgeSettings } from '../../../judges/model.ts'
import type { TrialGroup } from './trial-groups.ts'

/** What a model judge knows of one query. It stands for the user, so it may know what the methods may not. */
export function judgeSettings(
  { owner, spec, user }: TrialGroup,
  query: number,
  reference: string,
): Pick<ModelJudgeSettings, 'owner' | 'judging' | 'evidence'> {
  const { target } = user.queries[query]
  const evidence: Evidence = { reference, preference: target.kind === 'preference' ? target.text : undefined }
  return { owner, judging: spec.judging, evidence }
}
