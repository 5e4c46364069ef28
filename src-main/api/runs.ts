import { z } from 'zod'
import { InputError } from '../foundation/errors.ts'
import { resourcePath } from '../foundation/locations.ts'
import { listTables } from '../runs/data-tables.ts'
import { planTable } from '../runs/plan.ts'
import { runQueue } from '../runs/queue.ts'
import { currentRun, currentRuns, stopRun, requireLocal } from '../runs/registry.ts'
import { canRetry } from '../runs/retry.ts'
import { listSamples } from '../runs/samples.ts'
import { parseSpec, readSpecFile, saveSpec, withAbsolutePaths, type SpecInput } from '../runs/spec.ts'
import { cancelTask, inPool, runningTasks } from '../runs/tasks.ts'
import type { Lab } from '../store/lab.ts'
import { getRun, updateRun, type Run } from '../store/runs.ts'
import { nothing, route } from '../foundation/route.ts'
import { runTasks } from './run-tasks.ts'

const path = z.string().min(1)
const byId = z.object({ id: z.string() })
const withSpec = z.object({ spec: z.record(z.string(), z.unknown()) })

/** As it was written, once it is known to be valid, but with absolute paths. */
function writtenOf(value: unknown): SpecInput {
  parseSpec(value, 'The spec')
  // The form plans by itself, and may hold an imported run's spec. So a module is never looked for in the present folder.
  return withAbsolutePaths(value as SpecInput, process.cwd(), { modules: false })
}

export function runRoutes(lab: Lab) {
  const queue = runQueue(lab)
  const located = (run: Run): Run & { here: boolean } => ({ ...run, here: queue.holds(run) })
  return {
    'specs.load': route(z.object({ path }), (input) => readSpecFile(input.path)),
    'specs.save': route(withSpec.extend({ path }), (input) => saveSpec(input.path, input.spec as SpecInput)),
    'specs.check': route(withSpec, ({ spec }) => parseSpec(writtenOf(spec), 'The spec')),

    'runs.list': route(nothing, () => currentRuns(lab).map(located)),
    'runs.get': route(byId, ({ id }) => located(currentRun(lab, id))),
    'runs.plan': route(withSpec.extend({ pilot: z.boolean().default(true) }), async ({ spec, pilot }) => {
      const plan = await inPool(lab, runTasks.plan, { spec: writtenOf(spec), pilot })
      return { ...plan, table: planTable(plan) }
    }),
    'runs.checkJudge': route(withSpec, ({ spec }) => inPool(lab, runTasks.checkJudge, writtenOf(spec))),
    'runs.start': route(withSpec.extend({ fresh: z.boolean().default(false) }), async ({ spec, fresh }) => {
      const { id } = await inPool(lab, runTasks.create, { spec: writtenOf(spec), fresh })
      queue.add(id)
      return getRun(lab.db, id)
    }),
    'runs.pause': route(byId, ({ id }) => stopRun(lab, id, 'pause')),
    'runs.cancel': route(byId, ({ id }) => stopRun(lab, id, 'cancel')),
    'runs.resume': route(byId, ({ id }) => queue.add(id)),
    'runs.canRetry': route(byId, ({ id }) => canRetry(lab.db, getRun(lab.db, id))),
    'runs.retryFailed': route(byId, async ({ id }) => {
      const reopened = await inPool(lab, runTasks.reopen, id)
      if (reopened) queue.add(id)
      return reopened
    }),
    'runs.duplicate': route(byId, async ({ id }) => {
      const original = getRun(lab.db, id)
      requireLocal(original)
      const copy = await inPool(lab, runTasks.create, { spec: writtenOf(original.spec), fresh: true })
      updateRun(lab.db, copy.id, { name: `${original.name} (copy)` })
      return getRun(lab.db, copy.id)
    }),
    'runs.rename': route(byId.extend({ name: z.string().trim().min(1).max(200) }), ({ id, name }) =>
      updateRun(lab.db, id, { name }),
    ),
    'runs.delete': route(byId.extend({ withCalls: z.boolean().default(false) }), (input) =>
      inPool(lab, runTasks.delete, input),
    ),
    'runs.export': route(byId.extend({ path, withCalls: z.boolean().default(false) }), (input) =>
      inPool(lab, runTasks.export, input),
    ),
    'runs.tables': route(byId, ({ id }) => listTables(lab, id)),
    'runs.exportTable': route(byId.extend({ table: z.string(), path }), (input) =>
      inPool(lab, runTasks.exportTable, { run: input.id, table: input.table, out: input.path }),
    ),
    'runs.import': route(z.object({ path }), (input) => inPool(lab, runTasks.import, { ...input, origin: 'imported' })),

    'tasks.list': route(nothing, () => runningTasks(lab)),
    'tasks.cancel': route(byId, ({ id }) => cancelTask(lab, id)),

    'samples.list': route(nothing, () => ({
      samples: listSamples(),
      bank: resourcePath('samples', 'sample-bank.json'),
    })),
    'samples.open': route(byId, ({ id }) => {
      const sample = listSamples().find((candidate) => candidate.id === id)
      if (!sample) throw new InputError(`There is no sample "${id}".`)
      return inPool(lab, runTasks.import, { path: sample.file, origin: 'sample' })
    }),
  }
}
