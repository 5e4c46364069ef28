import { cross, sort, sum } from 'd3'
import { hashOf } from '../../foundation/hash.ts'
import type { Gateway, Workload } from '../../models/types.ts'
import type { Experiment, ModelAccess, RunContext } from '../../runs/kind.ts'
import { readMemories, readTurnOutcomes } from '../../store/conversations.ts'
import type { Database } from '../../store/database.ts'
import { getRun, readRunDocument, saveRunDocument, type Manifest } from '../../store/runs.ts'
import { loadCohort } from './cohort/file.ts'
import type { Profile } from './cohort/types.ts'
import { converse, judgeConversation, type ConversationContext } from './play/conversation.ts'
import { departuresOf, notComparable } from './departures.ts'
import {
  judgedSpec,
  readDesign,
  readProfiles,
  resolveDesign,
  selectProfiles,
  storeDesign,
  type Design,
} from './design.ts'
import { checkJudge, checkPairs, judgeCheckDocument } from './judge/check.ts'
import { shippedPeople } from './judge/labelled-pairs.ts'
import { shippedRubrics } from './judge/rubrics.ts'
import { likebenchPrompts } from './prompts.ts'
import { modelOf, type LikeBenchSpec } from './spec.ts'
import { planWorkload, rereadsPrefixes } from './plan/workload.ts'

export async function likebenchExperiment(spec: LikeBenchSpec): Promise<Experiment> {
  return {
    source: 'live',
    prompts: likebenchPrompts(spec),
    revision: 1,
    warnings: [],
    ...(await describe(spec)),
    workload: (access) => likebenchWorkload(spec, access),
    advice: (gateway) => advice(spec, gateway),
    checkJudge: (gateway) => checkJudge(spec, gateway),
    execute: (context) => runLikeBench(spec, context),
  }
}

async function describe(spec: LikeBenchSpec): Promise<Pick<Experiment, 'models' | 'data' | 'departures'>> {
  // The rubrics and the judge check decide the result as much as the profiles do.
  const dataOf = (name: string, profiles: Profile[]): Manifest['data'] => [
    {
      name,
      format: 'cohort',
      hash: hashOf(profiles, shippedRubrics, shippedPeople),
      users: profiles.length,
      skipped: [],
    },
  ]
  if (spec.rescore !== undefined) {
    return {
      models: [spec.models.judge],
      data: dataOf(`Run ${spec.rescore} scored again`, []),
      departures: [notComparable, `Scores again the conversations of run ${spec.rescore}.`],
    }
  }
  const cohort = await loadCohort(spec.cohort.file)
  const profiles = selectProfiles(cohort, spec)
  const { user, judge, embedder } = spec.models
  const duels = spec.assistants.some(({ mode }) => mode === 'duels')
  return {
    models: [...new Set([user, ...spec.assistants.map(({ model }) => model), judge, ...(duels ? [embedder] : [])])],
    data: dataOf(cohort.name ?? 'Cohort', profiles),
    departures: departuresOf(spec, profiles.length),
  }
}

export async function likebenchWorkload(spec: LikeBenchSpec, context: ModelAccess): Promise<Workload[]> {
  const { db } = context
  const { spec: settled, design, profiles } = await resolveDesign(spec, db)
  return planWorkload(settled, { ...context, design, profiles })
}

async function advice(spec: LikeBenchSpec, gateway: Gateway): Promise<string[]> {
  if (!(await rereadsPrefixes(spec, gateway))) return []
  return [
    `${spec.models.user} plays both user and assistant on a server that is known to keep only one prompt, so each reads its whole prompt again at every turn. Set OLLAMA_NUM_PARALLEL=2 for both Ollama and Persona Lab, or stop Ollama so that Persona Lab starts its own.`,
  ]
}

/**
 * Scores never feed back, so a profile's conversations are played first, one model after another, and then scored.
 * Each call thus extends a prompt that the server has cached, and a paused run holds whole, paired profiles.
 */
export async function runLikeBench(given: LikeBenchSpec, context: RunContext): Promise<void> {
  const { db, gateway, runId, progress, signal } = context
  if (!readDesign(db, runId)) {
    const { spec, design, profiles } = await resolveDesign(given, db)
    await planWorkload(spec, { db, gateway, design, profiles })
    storeDesign(db, runId, spec, design, profiles)
  }
  const spec = judgedSpec(db, getRun(db, runId))
  if (!readRunDocument(db, runId, judgeCheckDocument)) {
    let done = 0
    const onPair = (): void => progress({ stage: 'Checking the judge', done: ++done, total: checkPairs(spec).length })
    saveRunDocument(db, runId, judgeCheckDocument, await checkJudge(spec, gateway, onPair))
  }

  const design = readDesign(db, runId)!
  const profiles = readProfiles(db, runId)
  const total = totalWork(design, profiles.length)
  let done = doneWork(db, runId)
  const failure = new AbortController()
  const shared: ConversationContext = {
    spec,
    db,
    gateway,
    runId,
    signal: AbortSignal.any([signal, failure.signal]),
    advance: (stage, units) => progress({ stage, done: (done += units), total }),
  }
  shared.advance('Starting the conversations', 0)

  const waiting = profiles.values()
  const work = async (): Promise<void> => {
    for (const profile of waiting) await runProfile(shared, design, profile)
  }
  const busiest = spec.rescore === undefined ? spec.models.user : spec.models.judge
  // A profile whose user and assistant are one model needs two of a server's slots.
  const slotsEach = spec.assistants.some(({ model }) => model === busiest) && (await gateway.slots(busiest)) > 1 ? 2 : 1
  const workers = Math.ceil((await gateway.parallelism(busiest)) / slotsEach)
  // The first failure stops the others, and nothing may still be writing when the run is reported as stopped.
  await Promise.all(Array.from({ length: workers }, () => work().catch((error: unknown) => failure.abort(error))))
  failure.signal.throwIfAborted()
}

async function runProfile(shared: ConversationContext, design: Design, profile: Profile): Promise<void> {
  for (const [assistant, seed] of cross(sort(shared.spec.assistants, modelOf), design.seeds))
    await converse(shared, assistant, profile, seed)
  for (const [{ label }, seed] of cross(design.assistants, design.seeds))
    await judgeConversation(shared, label, profile, seed)
}

/** Each turn is played and scored, and each memory listed and checked. */
function totalWork({ assistants, seeds, sessions, turns, memory }: Design, profiles: number): number {
  return 2 * profiles * assistants.length * seeds.length * (sessions * turns + Number(memory))
}

function doneWork(db: Database, runId: string): number {
  const turns = sum(readTurnOutcomes(db, runId), ({ status }) => (status === 'pending' ? 1 : 2))
  return turns + sum(readMemories(db, runId), ({ checks }) => (checks ? 2 : 1))
}
