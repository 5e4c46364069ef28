import { withPrompts } from '../foundation/prompts.ts'
import { reasonFor, type Judgement } from '../judges/reason.ts'
import { openGateway } from '../models/gateway.ts'
import type { Lab } from '../store/lab.ts'
import type { Run } from '../store/runs.ts'

/** Has a run's judge explain one judgement, with the run's own prompts and the very model. The reply is stored as any call is. */
export function askReason(
  lab: Lab,
  run: Run,
  call: { owner: string; model: string },
  judgement: () => Judgement,
): Promise<string> {
  const gateway = openGateway(lab, { pinned: run.manifest.models, runId: run.id })
  return withPrompts(run.manifest.prompts, () => reasonFor(gateway, call, judgement()))
}
