import { expect, onTestFinished, test } from 'vitest'
import { loadCohort } from '../../src-main/experiments/likebench/cohort/file.ts'
import { sampleOutline } from '../../src-main/experiments/likebench/cohort/sampler.ts'
import { tinyModels } from '../../src-main/models/catalog.ts'
import { cliJson } from '../support/cli.ts'
import { startTestOllama } from '../support/ollama.ts'
import { scratchFolder } from '../support/scratch.ts'

test('a real model completes a sampled profile, and the same command again makes no call', async () => {
  const ollama = await startTestOllama()
  onTestFinished(ollama.stop)
  const size = ['--profiles', '1', '--sessions', '1']
  const command = ['cohort', 'generate', '--model', tinyModels.generator, ...size, '--lab', scratchFolder()]
  const first = await cliJson(command)
  expect(first).toMatchObject({ profiles: 1, sessions: 1, failures: [] })
  const [profile] = (await loadCohort(first.file)).profiles
  expect(profile).toMatchObject({ ...sampleOutline(1, 0), summary: expect.stringMatching(/\w+ \w+/) })
  expect(await cliJson(command)).toMatchObject({ name: first.name, modelCalls: { live: 0 } })
})
