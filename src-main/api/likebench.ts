import { z } from 'zod'
import { metricNames, metrics, profileTypes } from '../likebench/cohort/types.ts'
import { designOf, likebenchRun, readDesign } from '../likebench/design.ts'
import { loadResults } from '../likebench/measures/results.ts'
import { likebenchSpec } from '../likebench/spec.ts'
import { listConversations, readTranscript } from '../likebench/transcripts.ts'
import type { Lab } from '../store/lab.ts'
import { route } from './route.ts'

const ofRun = z.strictObject({ run: z.string() })
const position = z.int().min(1).optional()

/** The tables and figures of a LikeBench run come from `results.report`. */
export function likebenchRoutes(lab: Lab) {
  return {
    'likebench.outline': route(ofRun, ({ run }) => {
      const design = readDesign(lab.db, run) ?? designOf(likebenchSpec.parse(likebenchRun(lab.db, run).spec))
      return {
        assistants: design.assistants.map(({ label }) => label),
        sessions: design.sessions,
        memory: design.memory,
        metrics: metrics.map((id) => ({ id, name: metricNames[id] })),
      }
    }),
    'likebench.conversations': route(
      ofRun.extend({
        assistant: z.string().optional(),
        type: z.enum(profileTypes).optional(),
        metric: z.enum(metrics).optional(),
        session: position,
        lastSession: position,
        turn: position,
        memory: z.enum(['all', 'explicit', 'implicit']).optional(),
        incident: z.string().optional(),
        order: z.enum(['profile', 'best', 'worst']).default('profile'),
      }),
      ({ run, ...filter }) => listConversations(loadResults(lab.db, likebenchRun(lab.db, run)), filter),
    ),
    'likebench.transcript': route(
      ofRun.extend({ assistant: z.string(), profile: z.string() }),
      ({ run, assistant, profile }) => readTranscript(lab.db, likebenchRun(lab.db, run).id, assistant, profile),
    ),
  }
}
