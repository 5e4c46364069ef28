import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { extent, sum } from 'd3'
import { loadBackend } from '../../src-main/methods/backend/index.ts'
import { resourcePath } from '../../src-main/foundation/locations.ts'
import { tinyModels } from '../../src-main/models/catalog.ts'
import { openGateway } from '../../src-main/models/gateway.ts'
import { responseCall } from '../../src-main/personas/responder.ts'
import { duelExperiment } from '../../src-main/experiments/duels/experiment.ts'
import { responseRequest } from '../../src-main/experiments/duels/play/responses.ts'
import { loadConditions } from '../../src-main/experiments/duels/load-conditions.ts'
import { duelsSpec } from '../../src-main/experiments/duels/spec.ts'
import { prepareSubject } from '../../src-main/experiments/duels/play/subject.ts'
import { trialGroupsOf } from '../../src-main/experiments/duels/play/trial-groups.ts'
import { pinModels } from '../../src-main/runs/pins.ts'
import { runFor } from '../../src-main/runs/registry.ts'
import { openLab, type Lab } from '../../src-main/store/lab.ts'
import { readRounds } from '../../src-main/store/trials.ts'
import { startTestOllama } from '../support/ollama.ts'

const userCount = 4

/**
 * Four methods on real Ollama, against a plain loop that plays the very same duels with two fresh generations each
 * and the persona first in the prompt. The two take turns, user by user, so that a change in the machine's speed meets both.
 */
export async function modelTime(): Promise<Record<string, number | string>> {
  const ollama = await startTestOllama()
  const lab = openLab(mkdtempSync(path.join(tmpdir(), 'persona-lab-model-time-')))
  try {
    await loadBackend()
    const played = new Set<string>()
    const turns = []
    for (let users = 1; users <= userCount; users++) turns.push(await playNewUser(lab, users, played))
    const total = (key: keyof Turn) => sum(turns, (turn) => turn[key])
    const [lowest, highest] = extent(turns, ({ ours, plain }) => ours / plain)
    return {
      seconds: total('ours') / 1000,
      plainSeconds: total('plain') / 1000,
      shareOfPlainTime: total('ours') / total('plain'),
      lowestShareOfAUser: lowest!,
      highestShareOfAUser: highest!,
      calls: total('calls'),
      plainCalls: total('plainCalls'),
      overheadPercent: 100 * (1 - total('inCalls') / total('ours')),
    }
  } finally {
    await lab.close()
    await ollama.stop()
    rmSync(lab.folder, { recursive: true })
  }
}

type Turn = Record<'ours' | 'plain' | 'inCalls' | 'calls' | 'plainCalls', number>

/** A run with one user more computes that user alone. Both sides start with the pool built and the model loaded. */
async function playNewUser(lab: Lab, users: number, played: Set<string>): Promise<Turn> {
  const spec = duelsSpec.parse({
    kind: 'duels',
    data: { file: resourcePath('samples', 'notices.csv'), users, queries: 2 },
    methods: ['double-ts', 'pohf', 'id-tap', 'scout'],
    models: { generator: tinyModels.generator, embedder: tinyModels.embedder },
    personas: { count: 100, tokens: 48 },
    responses: { tokens: 32 },
    contextTokens: 2048,
  })
  const { db } = lab
  const gateway = openGateway(lab, { contextTokens: spec.contextTokens })
  const experiment = await duelExperiment(spec)
  const groups = trialGroupsOf((await loadConditions(spec)).conditions, await pinModels(gateway, experiment.models))
  const [group, ...others] = groups.filter(({ owner }) => !played.has(owner))
  if (others.length > 0) throw new Error('The larger sample does not hold the smaller one.')
  played.add(group.owner)
  const subject = await prepareSubject(db, gateway, group)
  const { id: runId } = await runFor(lab, spec)

  const before = gateway.counts()
  let start = performance.now()
  await experiment.execute({ db, gateway, runId, progress: () => {}, signal: new AbortController().signal })
  const ours = performance.now() - start
  const after = gateway.counts()

  let plainCalls = 0
  start = performance.now()
  for (const trial of group.trials) {
    for (const query of subject.queries.keys()) {
      const request = await responseRequest(gateway, group, subject, query)
      const duelled = readRounds(db, trial.id, query).flatMap(({ champion, challenger }) => [champion, challenger])
      for (const persona of duelled) {
        const { text } = subject.pool.personas[persona]
        const call = responseCall(request, text)
        const line = `The user's profile: ${text}\n`
        const content = line + call.messages[0].content.replace(line, '')
        await gateway.generate({ ...call, messages: [{ role: 'user', content }], attempt: ++plainCalls })
      }
    }
  }
  const plain = performance.now() - start
  const inCalls = after.liveMilliseconds - before.liveMilliseconds
  return { ours, plain, inCalls, calls: after.live - before.live, plainCalls }
}
