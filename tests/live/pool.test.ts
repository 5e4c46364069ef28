import { expect, onTestFinished, test, vi } from 'vitest'
import { createRoutes } from '../../src-main/api/routes.ts'
import { tinyModels } from '../../src-main/models/catalog.ts'
import { ownOllamaEnvironment } from '../../src-main/models/ollama/local.ts'
import { liveSpec } from '../support/experiments.ts'
import { startTestOllama } from '../support/ollama.ts'
import { scratchLab } from '../support/scratch.ts'

test('with no Ollama running, a plan in the pool uses the one that the engine starts', async () => {
  const stopped = await startTestOllama()
  await stopped.stop()
  vi.stubEnv('OLLAMA_HOST', stopped.url)
  onTestFinished(() => void vi.unstubAllEnvs())
  const lab = scratchLab()
  const plan = await createRoutes(lab)['runs.plan'].handle({ spec: liveSpec({ models: tinyModels }), pilot: false })

  expect(plan.workload.map(({ model }) => model)).toContain(tinyModels.generator)
  expect(await ownOllamaEnvironment(lab)).toHaveProperty('OLLAMA_HOST')
})
