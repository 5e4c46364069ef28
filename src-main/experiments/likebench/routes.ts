import { z } from 'zod'
import { metricNames, metrics, profileTypes } from './cohort/types.ts'
import { cohortRoutes } from './cohort/routes.ts'
import { ownerOf } from './play/context.ts'
import { designOf, judgedSpec, likebenchRun, readDesign } from './design.ts'
import { loadResults } from './scores/results.ts'
import { judgementOf } from './judge/reasons.ts'
import { metricsOf, shippedRubrics } from './judge/rubrics.ts'
import { isControl, likebenchSpec } from './spec.ts'
import { listConversations, memoryMeasures, readTranscript } from './transcripts.ts'
import { askReason } from '../../runs/reasons.ts'
import type { Lab } from '../../store/lab.ts'
import { nothing, route } from '../../foundation/route.ts'

const ofRun = z.strictObject({ run: z.string() })
/** Without a seed, that of the run's first. */
const ofConversation = ofRun.extend({ assistant: z.string(), profile: z.string(), seed: z.int().optional() })
const position = z.int().min(1).optional()

/** The tables and figures of a LikeBench run come from `results.report`. */
export function likebenchRoutes(lab: Lab) {
  return {
    ...cohortRoutes(lab),
    'likebench.rubrics': route(nothing, () =>
      metrics.map((id) => ({ id, name: metricNames[id], rubric: shippedRubrics[id] })),
    ),
    'likebench.outline': route(ofRun, ({ run }) => {
      const design = readDesign(lab.db, run) ?? designOf(likebenchSpec.parse(likebenchRun(lab.db, run).spec))
      const spec = judgedSpec(lab.db, likebenchRun(lab.db, run))
      return {
        assistants: design.assistants.map(({ label }) => label),
        controls: design.assistants.filter(isControl).map(({ label }) => label),
        judging: spec.judging,
        seeds: design.seeds,
        sessions: design.sessions,
        memory: design.memory,
        metrics: metricsOf(spec),
      }
    }),
    'likebench.conversations': route(
      ofRun.extend({
        assistant: z.string().optional(),
        type: z.enum(profileTypes).optional(),
        metric: z.string().optional(),
        session: position,
        lastSession: position,
        turn: position,
        memory: z.enum(['all', 'explicit', 'implicit']).optional(),
        measure: z.enum(memoryMeasures).optional(),
        incident: z.string().optional(),
        step: z.string().optional(),
        against: z.string().optional(),
        among: z.enum(['scored', 'begun']).optional(),
        order: z.enum(['profile', 'best', 'worst']).default('profile'),
      }),
      ({ run, ...filter }) => listConversations(loadResults(lab.db, likebenchRun(lab.db, run)), filter),
    ),
    'likebench.reason': route(
      ofConversation.extend({
        session: z.int(),
        turn: z.int(),
        metric: z.string(),
      }),
      ({ run: runId, assistant, profile, seed, metric, ...moment }) => {
        const run = likebenchRun(lab.db, runId)
        const spec = judgedSpec(lab.db, run)
        const call = { owner: ownerOf({ id: profile }), model: spec.models.judge }
        const key = { runId, assistant, profile, seed: seed ?? (readDesign(lab.db, runId) ?? designOf(spec)).seeds[0] }
        return askReason(lab, run, call, () => judgementOf(lab.db, spec, key, moment, metric))
      },
    ),
    'likebench.transcript': route(ofConversation, ({ run, assistant, profile, seed }) =>
      readTranscript(lab.db, likebenchRun(lab.db, run).id, assistant, profile, seed),
    ),
  }
}
