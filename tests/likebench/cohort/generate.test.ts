import { range } from 'd3'
import { expect, test } from 'vitest'
import { loadCohort } from '../../../src-main/experiments/likebench/cohort/file.ts'
import { generateCohort, generationRequest } from '../../../src-main/experiments/likebench/cohort/generate.ts'
import { listCohorts } from '../../../src-main/experiments/likebench/cohort/library.ts'
import { sampleOutline } from '../../../src-main/experiments/likebench/cohort/sampler.ts'
import { metrics } from '../../../src-main/experiments/likebench/cohort/types.ts'
import type { Lab } from '../../../src-main/store/lab.ts'
import { startCli } from '../../support/cli.ts'
import { useFakeServer } from '../../support/fake-lab.ts'
import { fakeModels } from '../../support/fake-server.ts'
import { scratchFolder, scratchLab } from '../../support/scratch.ts'

function generate(lab: Lab, request: object, stopAt = Infinity) {
  const stop = new AbortController()
  return generateCohort(lab, generationRequest.parse({ model: fakeModels.generator, seed: 3, ...request }), {
    progress: ({ done }) => done >= stopAt && stop.abort(new Error('stopped')),
    signal: stop.signal,
  })
}

test('sampled profiles get priors that suit their type, cover the metrics and call back to earlier sessions', async () => {
  const server = await useFakeServer()
  const result = await generate(scratchLab(), { profiles: 2 })
  const { profiles, source } = await loadCohort(result.file)
  expect(profiles).toMatchObject(range(2).map((index) => sampleOutline(3, index)))
  expect(source).toContain(`model-written, by ${fakeModels.generator}`)
  expect(
    profiles[0].priors.filter(({ twists, disclosures }) => twists.length === 0 && disclosures[0].turn <= 3),
  ).toHaveLength(10)
  expect(
    profiles[1].priors.filter(({ twists, disclosures }) => twists.length === 1 && disclosures[0].turn >= 4),
  ).toHaveLength(10)
  for (const { priors } of profiles) {
    expect(new Set(priors.flatMap((prior) => prior.metrics))).toEqual(new Set(metrics))
    for (const [index, { callbacks }] of priors.entries()) {
      for (const { session } of callbacks) {
        expect(session).toBeLessThanOrEqual(index)
        const request = `chat ${session}, which revealed: ${priors[session - 1].disclosures[0].fact}`
        expect(
          server.requests.some(({ text }) => text?.includes(`Plan chat ${index + 1},`) && text.includes(request)),
        ).toBe(true)
      }
    }
  }
})

test('a stopped generation resumes to the uninterrupted result, without repeating a finished call', async () => {
  await useFakeServer()
  const request = { profiles: 3, sessions: 3 }
  const whole = await generate(scratchLab(), request)
  const lab = scratchLab()
  await expect(generate(lab, request, 5)).rejects.toThrow('stopped')
  expect((await listCohorts(lab)).cohorts).toHaveLength(1)
  const resumed = await generate(lab, request)
  expect(resumed.modelCalls.stored).toBeGreaterThanOrEqual(5)
  expect(await loadCohort(resumed.file)).toEqual(await loadCohort(whole.file))
  expect(await generate(lab, request)).toMatchObject({ name: resumed.name, modelCalls: { live: 0, stored: 12 } })
})

test('a profile that the model cannot write is left out and reported', async () => {
  await useFakeServer({ reply: ({ text }) => (text.includes('"twist"') ? '{"agenda": ""}' : undefined) })
  const args = [
    '--model',
    fakeModels.generator,
    '--profiles',
    '3',
    '--sessions',
    '1',
    '--lab',
    scratchFolder(),
    '--json',
  ]
  const { status, stdout } = await startCli(['cohort', 'generate', ...args]).done
  expect(status).toBe(1)
  expect(JSON.parse(stdout)).toMatchObject({ profiles: 2, failures: [{ profile: 'p02', cause: 'invalid-output' }] })
})

test('a model that copies any agenda it is shown still finishes', async () => {
  await useFakeServer({
    reply({ text }) {
      const agenda = /^1\. (.*)/m.exec(text)?.[1]
      return agenda && JSON.stringify({ agenda, constraint: agenda, disclosure: agenda, callback: agenda })
    },
  })
  const result = await generate(scratchLab(), { profiles: 1, sessions: 2 })
  expect(result).toMatchObject({ sessions: 2, failures: [], modelCalls: { live: 6 } })
})

test('a model that only repeats one agenda gives no cohort', async () => {
  const same = JSON.stringify(
    Object.fromEntries(
      ['agenda', 'constraint', 'disclosure', 'callback'].map((key) => [key, 'Always the same words.']),
    ),
  )
  await useFakeServer({ reply: ({ text }) => (text.includes('Plan chat') ? same : undefined) })
  const lab = scratchLab()
  await expect(generate(lab, { profiles: 1, sessions: 2 })).rejects.toThrow(/repeats an earlier one.*larger model/s)
  expect((await listCohorts(lab)).cohorts).toHaveLength(1)
})

test('a text that the server cut off loses its unfinished sentence', async () => {
  const agenda = 'She wants help with a leaking roof. And then '.padEnd(200, 'x')
  const prior = { agenda, constraint: 'She writes curtly', disclosure: 'She has a ladder. It is short' }
  await useFakeServer({ reply: ({ text }) => (text.includes('Plan chat') ? JSON.stringify(prior) : undefined) })
  const { file } = await generate(scratchLab(), { profiles: 1, sessions: 1 })
  expect((await loadCohort(file)).profiles[0].priors).toMatchObject([
    { agenda: 'She wants help with a leaking roof.', disclosures: [{ fact: 'She has a ladder. It is short' }] },
  ])
})

test('a request past the limits is refused', () => {
  expect(() => generationRequest.parse({ profiles: 1001 })).toThrow(/from 1 to 1000/)
  expect(() => generationRequest.parse({ profiles: 1000, sessions: 11 })).toThrow(/at most 10000/)
})
