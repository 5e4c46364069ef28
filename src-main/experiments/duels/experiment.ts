import { basename } from 'node:path'
import { hashOf } from '../../foundation/hash.ts'
import { frozenTemplate, templatesOf } from '../../foundation/prompts.ts'
import { referencePrompts } from '../../judges/model.ts'
import { poolPrompts } from '../../personas/pool.ts'
import type { Gateway } from '../../models/types.ts'
import { readRunDocument, saveRunDocument } from '../../store/runs.ts'
import type { Experiment } from '../../runs/kind.ts'
import { pinModels } from '../../runs/pins.ts'
import { conditionsOf } from './conditions.ts'
import { departuresOf } from './departures.ts'
import { playGroups } from './play/execute.ts'
import { checkDuelJudges } from './play/judge-check.ts'
import { sampleCalls } from './plan/pilot.ts'
import { isWritten, loadSources } from './sources.ts'
import type { DuelsSpec } from './spec.ts'
import { modelsNeeded, responsePrompts, resultsRevision, trialGroupsOf, type TrialGroup } from './play/trial-groups.ts'
import { duelTraining } from './plan/training.ts'
import { duelWorkload } from './plan/workload.ts'

const generalFormats = ['table', 'chat-log', 'chats', 'sharegpt', 'ultrachat-200k']

export async function duelExperiment(spec: DuelsSpec): Promise<Experiment> {
  const sources = (await loadSources(spec)).map((source) => ({
    ...source,
    task: frozenTemplate(`task of ${source.name}`) ?? source.task,
  }))
  const isLive = spec.data.some(({ file }) => file !== undefined)
  const isJudged = conditionsOf(spec).some(({ models }) => models.judge ?? models.evaluator)
  const models = modelsNeeded(spec, sources)
  const groups = async (gateway: Gateway): Promise<TrialGroup[]> =>
    trialGroupsOf(spec, sources, await pinModels(gateway, models))
  // A file in a published layout is known by that layout's name, and any other by its own.
  const titles = spec.data.map(({ name, file }, at) =>
    name === undefined && file && generalFormats.includes(sources[at].format) ? basename(file) : sources[at].name,
  )
  return {
    title: titles.join(', '),
    models,
    source: isLive ? 'live' : 'recorded',
    prompts: {
      ...(isLive && templatesOf([...poolPrompts, ...responsePrompts])),
      ...(isJudged && templatesOf(referencePrompts(spec.judging))),
      ...Object.fromEntries(sources.filter(({ task }) => task).map(({ name, task }) => [`task of ${name}`, task])),
    },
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
    departures: departuresOf(spec, sources),
    warnings: sources.flatMap((source) => source.warnings),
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
      await playGroups(spec, planned, context)
    },
  }
}
