import { sum } from 'd3'
import { expect, test } from 'vitest'
import { planSpec } from '../../src-main/runs/plan.ts'
import { parseSpec } from '../../src-main/runs/spec.ts'
import { runSpec } from '../support/experiments.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { likeModels, likeServer, likeSpec, threeAssistants } from '../support/likebench.ts'
import { scratchLab } from '../support/scratch.ts'

test('a plan counts as stored whatever earlier runs have done of it, and the run then asks for the rest', async () => {
  const server = await useFakeServer(likeServer)
  const lab = scratchLab()
  const [plain, notes, duels] = threeAssistants
  const base = {
    cohort: { profiles: 1, detail: 'brief' },
    sessions: 2,
    assistants: threeAssistants,
    judgeCheckPairs: 1,
  }
  const { id } = await runSpec(lab, likeSpec(base))
  async function liveCalls(spec: object) {
    const { calls, workload } = await planSpec(lab, parseSpec(spec, 'The spec'), { pilot: false })
    expect(calls).toBeGreaterThan(0)
    server.requests.length = 0
    await runSpec(lab, spec)
    return { planned: sum(workload, (line) => line.calls - line.stored), made: server.requests.length }
  }
  const changed = (changes: object) => liveCalls(likeSpec({ ...base, ...changes }))

  expect(await changed({ assistants: [plain, duels] })).toEqual({ planned: 0, made: 0 })
  expect(await changed({ assistants: [{ ...notes, label: 'renamed' }] })).toEqual({ planned: 0, made: 0 })
  expect(await liveCalls({ kind: 'likebench', rescore: id, models: likeModels, judgeCheckPairs: 1 })).toEqual({
    planned: 0,
    made: 0,
  })
  // A turn of a plain assistant is a message, a reply and a scoring, and a session has two turns.
  const one = { assistants: [plain], memory: false, judgeCheckPairs: 0 }
  expect(await changed({ ...one, sessions: 3 })).toEqual({ planned: 6, made: 6 })
  expect(await changed({ ...one, cohort: { profiles: 2, detail: 'brief' } })).toEqual({ planned: 12, made: 12 })
  expect(await changed({ ...one, models: { ...likeModels, judge: 'second-model' } })).toEqual({ planned: 4, made: 4 })
  expect(await changed({ ...one, seed: 2 })).toEqual({ planned: 12, made: 12 })
})
