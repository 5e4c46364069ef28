import { z } from 'zod'
import { itemOutcomes, itemViews, judgementAt } from './exhibits.ts'
import { ownerOfSet } from './items.ts'
import { askReason } from '../../runs/reasons.ts'
import type { Lab } from '../../store/lab.ts'
import { getRun } from '../../store/runs.ts'
import { route } from '../../foundation/route.ts'

/** Files and items count from 0, and pages from 1. */
const index = z.int().min(0)
const ofSet = z.strictObject({ run: z.string(), judge: z.string(), file: index })
const pageSize = 50
/** The pairs that an accuracy counts. */
const ordered = ['right', 'wrong', 'tie']

/** A run of this kind starts with `runs.start`, and its tables come from `results.report`. */
export function judgeRoutes(lab: Lab) {
  return {
    'judges.items': route(
      ofSet.extend({ outcome: z.enum([...itemOutcomes, 'ordered']).optional(), page: z.int().min(1).default(1) }),
      ({ run, outcome, page, ...set }) => {
        const all = itemViews(lab.db, { runId: getRun(lab.db, run).id, ...set })
        const wanted = outcome === 'ordered' ? ordered : outcome ? [outcome] : itemOutcomes
        const chosen = all.filter((view) => wanted.includes(view.outcome))
        return {
          counts: Object.fromEntries(
            [...Map.groupBy(all, (view) => view.outcome)].map(([name, { length }]) => [name, length]),
          ),
          total: chosen.length,
          pages: Math.ceil(chosen.length / pageSize),
          items: chosen.slice((page - 1) * pageSize, page * pageSize),
        }
      },
    ),
    'judges.reason': route(ofSet.extend({ item: index, side: index }), ({ run: runId, side, ...key }) => {
      const run = getRun(lab.db, runId)
      const judgement = judgementAt(lab.db, { runId, ...key }, side)
      return askReason(
        lab,
        run,
        { owner: ownerOfSet(run.manifest.data[key.file].hash), model: key.judge },
        () => judgement,
      )
    }),
  }
}
