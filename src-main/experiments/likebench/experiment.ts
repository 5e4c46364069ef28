import { cross, sort, sum } from 'd3'
import { hashOf } from '../../foundation/hash.ts'
import { withPrompts } from '../../foundation/prompts.ts'
import { moduleFile } from '../../runs/own-files.ts'
import type { Workload } from '../../models/types.ts'
import type { Experiment, ModelAccess, RunContext } from '../../runs/kind.ts'
import { readMemories, readTurnOutcomes } from '../../store/conversations.ts'
import type { Database } from '../../store/database.ts'
import { getRun, readRunDocument, saveRunDocument, type Manifest } from '../../store/runs.ts'
import { loadCohort } from './cohort/file.ts'
import type { Profile } from './cohort/schema.ts'
import type { ConversationContext } from './play/context.ts'
import { converse } from './play/conversation.ts'
import { judgeConversation } from './play/scoring.ts'
import { builtIn, usesEmbedder } from './assistant-spec.ts'
import { loadAssistants, type LoadedAssistants } from './modules.ts'
import { departuresOf, notComparable } from './departures.ts'
import {
  judgedSpec,
  promptsOfRescore,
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
import { adviceFor } from './plan/advice.ts'
import { runPilot } from './plan/pilot.ts'
import { planWorkload } from './plan/workload.ts'

export async function likebenchExperiment(spec: LikeBenchSpec): Promise<Experiment> {
  const loaded = await loadAssistants(spec)
  return {
    source: 'live',
    files: [...loaded.modules.values()].map(moduleFile),
    prompts: likebenchPrompts(spec),
    revision: 1,
    warnings: [],
    ...(await describe(spec)),
    workload: (access, pilot) => likebenchWorkload(spec, access, { loaded, pilot }),
    advice: (gateway) => adviceFor(spec, loaded.assistants, gateway),
    checkJudge: (gateway) => checkJudge(spec, gateway),
    execute: (context) => runLikeBench(spec, loaded, context),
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
  const embedders = spec.assistants.some(usesEmbedder) ? [embedder] : []
  return {
    models: [...new Set([user, ...builtIn(spec.assistants).map(({ model }) => model), judge, ...embedders])],
    data: dataOf(cohort.name ?? 'Cohort', profiles),
    departures: departuresOf(spec, profiles.length),
  }
}

export async function likebenchWorkload(
  spec: LikeBenchSpec,
  context: ModelAccess,
  { loaded, pilot = false }: { loaded?: LoadedAssistants; pilot?: boolean } = {},
): Promise<Workload[]> {
  const { assistants, modules } = loaded ?? (await loadAssistants(spec))
  const { spec: settled, design, profiles } = await resolveDesign(spec, context.db, assistants)
  const planned = { ...context, design, profiles, modules }
  // Planned first without the pilot, so that a run that cannot fit its window is refused before any call.
  const workload = await planWorkload(settled, planned)
  if (!pilot || workload.every(({ calls, stored }) => stored >= calls)) return workload
  const sampled = await withPrompts(promptsOfRescore(settled), () =>
    runPilot({ ...context, spec: settled }, design, profiles[0]),
  )
  return planWorkload(settled, planned, sampled)
}

async function runLikeBench(given: LikeBenchSpec, loaded: LoadedAssistants, context: RunContext): Promise<void> {
  const { db, gateway, runId } = context
  // A missing key or an unlisted host stops the run before any model has worked.
  for (const assistant of given.assistants) if (assistant.mode === 'endpoint') gateway.endpoint(assistant)
  if (!readDesign(db, runId)) {
    const { spec, design, profiles } = await resolveDesign(given, db, loaded.assistants)
    await planWorkload(spec, { db, gateway, design, profiles, modules: loaded.modules })
    storeDesign(db, runId, spec, design, profiles)
  }
  const spec = judgedSpec(db, getRun(db, runId))
  await withPrompts(promptsOfRescore(spec), () => playAndScore(spec, loaded, context))
}

/**
 * Scores never feed back, so a profile's conversations are played first, one model after another, and then scored.
 * Each call thus extends a prompt that the server has cached, and a paused run holds whole, paired profiles.
 */
async function playAndScore(spec: LikeBenchSpec, { modules }: LoadedAssistants, context: RunContext): Promise<void> {
  const { db, gateway, runId, progress, signal } = context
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
    modules,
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
  const slotsEach =
    builtIn(spec.assistants).some(({ model }) => model === busiest) && (await gateway.slots(busiest)) > 1 ? 2 : 1
  const workers = Math.ceil((await gateway.parallelism(busiest)) / slotsEach)
  // The first failure stops the others, and nothing may still be writing when the run is reported as stopped.
  await Promise.all(Array.from({ length: workers }, () => work().catch((error: unknown) => failure.abort(error))))
  failure.signal.throwIfAborted()
}

async function runProfile(shared: ConversationContext, design: Design, profile: Profile): Promise<void> {
  const toPlay = shared.spec.rescore === undefined ? sort(design.assistants, modelOf) : []
  for (const [assistant, seed] of cross(toPlay, design.seeds)) await converse(shared, assistant, profile, seed)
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
