import { basename } from 'node:path'
import { hashOf } from '../../foundation/hash.ts'
import { templatesOf } from '../../foundation/prompts.ts'
import { referencePrompts } from '../../judges/model.ts'
import { poolPrompts } from '../../personas/pool.ts'
import type { Gateway } from '../../models/types.ts'
import { getRun, readRunDocument, saveRunDocument } from '../../store/runs.ts'
import type { Experiment } from '../../runs/kind.ts'
import { moduleFile } from '../../runs/own-files.ts'
import { pinModels } from '../../runs/pins.ts'
import { departuresOf } from './departures.ts'
import { loadConditions, storedCondition } from './load-conditions.ts'
import { playGroups } from './play/execute.ts'
import { checkDuelJudges } from './play/judge-check.ts'
import { sampleCalls } from './plan/pilot.ts'
import { isWritten } from './sources.ts'
import type { DuelsSpec } from './spec.ts'
import { sweptKeys } from './sweep.ts'
import { loadMetrics, metricsAsBegun, runMetric } from './text-metrics.ts'
import { modelsNeeded, responsePrompts, resultsRevision, trialGroupsOf, type TrialGroup } from './play/trial-groups.ts'
import { duelTraining } from './plan/training.ts'
import { duelWorkload } from './plan/workload.ts'

const generalFormats = ['table', 'chat-log', 'chats', 'sharegpt', 'ultrachat-200k']

export async function duelExperiment(spec: DuelsSpec): Promise<Experiment> {
  const loaded = await loadConditions(spec)
  const { conditions, sources } = loaded
  const metrics = await loadMetrics(spec)
  const isLive = spec.data.some(({ file }) => file !== undefined)
  const judged = conditions.filter(({ models }) => models.judge ?? models.evaluator)
  const models = modelsNeeded(conditions)
  const groups = async (gateway: Gateway): Promise<TrialGroup[]> =>
    trialGroupsOf(conditions, await pinModels(gateway, models))
  const prompts: Experiment['prompts'] = {
    ...(isLive && templatesOf([...poolPrompts, ...responsePrompts])),
    ...templatesOf(judged.flatMap((condition) => referencePrompts(condition.spec.judging))),
    ...Object.fromEntries(sources.filter(({ task }) => task).map(({ name, task }) => [`task of ${name}`, task])),
  }
  const unused = sweptKeys(spec.sweep).filter(({ keys }) => keys[0] === 'prompts' && !(keys[1] in prompts))
  // A file in a published layout is known by that layout's name, and any other by its own.
  const titles = spec.data.map(({ name, file }, at) =>
    name === undefined && file && generalFormats.includes(sources[at].format) ? basename(file) : sources[at].name,
  )
  return {
    title: titles.join(', '),
    models,
    source: isLive ? 'live' : 'recorded',
    prompts,
    metrics: metrics.map(runMetric),
    files: [...loaded.files, ...metrics.flatMap(({ module }) => (module ? moduleFile(module) : []))],
    revision: resultsRevision,
    data: sources.map(({ name, format, users, skipped, tokenizer, credit, hash, revised }) => ({
      name,
      format,
      hash,
      ...(revised && { revised }),
      users: users.length,
      reading: hashOf(users.map(({ id, history, queries }) => hashOf(id, history, queries))),
      tokenizer,
      credit,
      writtenReferences: users.some((user) => user.queries.some(({ target }) => isWritten(target))),
      skipped,
    })),
    departures: departuresOf(loaded),
    warnings: [
      ...loaded.warnings,
      ...unused.map(({ keys }) => `The sweep varies the prompt "${keys[1]}", which this run does not use.`),
    ],
    checkJudge: async (gateway) => checkDuelJudges(gateway, await groups(gateway)),
    async workload({ db, gateway }, pilot) {
      const planned = await groups(gateway)
      const lengths = pilot ? await sampleCalls(gateway, planned) : new Map()
      return duelWorkload(db, planned, await pinModels(gateway, models), lengths)
    },
    training: async (access, pilot) => duelTraining(access, await groups(access.gateway), pilot),
    async execute(context) {
      const { db, gateway, runId, progress } = context
      const planned = await groups(gateway)
      if (readRunDocument(db, runId, 'judge-check') === undefined) {
        progress({ stage: 'Checking the judge', done: 0, total: 1 })
        const check = await checkDuelJudges(gateway, planned)
        if (check) saveRunDocument(db, runId, 'judge-check', check)
      }
      saveRunDocument(db, runId, 'conditions', conditions.map(storedCondition))
      await playGroups(planned, metricsAsBegun(getRun(db, runId), metrics), context)
    },
  }
}
