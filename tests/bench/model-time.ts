import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { loadBackend } from '../../src-main/duels/backend/index.ts'
import { resourcePath } from '../../src-main/foundation/locations.ts'
import { tinyModels } from '../../src-main/models/catalog.ts'
import { openGateway } from '../../src-main/models/gateway.ts'
import { responseCall } from '../../src-main/personas/responder.ts'
import { duelExperiment } from '../../src-main/runs/duels/experiment.ts'
import { responseRequest } from '../../src-main/runs/duels/responses.ts'
import { loadSources } from '../../src-main/runs/duels/sources.ts'
import { duelsSpec } from '../../src-main/runs/duels/spec.ts'
import { prepareSubject } from '../../src-main/runs/duels/subject.ts'
import { unitsOf } from '../../src-main/runs/duels/units.ts'
import { pinModels } from '../../src-main/runs/pins.ts'
import { runFor } from '../../src-main/runs/registry.ts'
import { openLab } from '../../src-main/store/lab.ts'
import { readRounds } from '../../src-main/store/trials.ts'
import { startTestOllama } from '../support/ollama.ts'

/**
 * Four methods on real Ollama, against a plain loop that plays the very same duels with two fresh generations each
 * and the persona first in the prompt. Both start with the pool built and the model loaded.
 */
export async function modelTime(): Promise<Record<string, number | string>> {
  const ollama = await startTestOllama()
  const lab = openLab(mkdtempSync(path.join(tmpdir(), 'persona-lab-model-time-')))
  const spec = duelsSpec.parse({
    kind: 'duels',
    data: { file: resourcePath('samples', 'notices.csv'), users: 1, queries: 2 },
    methods: ['double-ts', 'pohf', 'id-tap', 'scout'],
    models: { generator: tinyModels.generator, embedder: tinyModels.embedder },
    personas: { count: 100, tokens: 48 },
    responses: { tokens: 32 },
    contextTokens: 2048,
  })
  try {
    const { db } = lab
    const gateway = openGateway(lab, { contextTokens: spec.contextTokens })
    const experiment = await duelExperiment(spec)
    const [unit] = unitsOf(spec, await loadSources(spec), await pinModels(gateway, experiment.models))
    const subject = await prepareSubject(db, gateway, unit)
    const { id: runId } = await runFor(lab, spec)
    await loadBackend()

    const before = gateway.counts()
    let start = performance.now()
    await experiment.execute({ db, gateway, runId, progress: () => {}, signal: new AbortController().signal })
    const ours = performance.now() - start
    const after = gateway.counts()

    let plainCalls = 0
    start = performance.now()
    for (const trial of unit.trials) {
      for (const query of subject.queries.keys()) {
        const request = await responseRequest(gateway, unit, subject, query)
        for (const persona of readRounds(db, trial.id, query).flatMap(({ champion, challenger }) => [
          champion,
          challenger,
        ])) {
          const { text } = subject.pool.personas[persona]
          const call = responseCall(request, text)
          const line = `The user's profile: ${text}\n`
          const content = line + call.messages[0].content.replace(line, '')
          await gateway.generate({ ...call, messages: [{ role: 'user', content }], attempt: ++plainCalls })
        }
      }
    }
    const plain = performance.now() - start
    return {
      seconds: ours / 1000,
      plainSeconds: plain / 1000,
      shareOfPlainTime: ours / plain,
      calls: after.live - before.live,
      plainCalls,
      overheadPercent: 100 * (1 - (after.liveMilliseconds - before.liveMilliseconds) / ours),
    }
  } finally {
    await lab.close()
    await ollama.stop()
    rmSync(lab.folder, { recursive: true })
  }
}
