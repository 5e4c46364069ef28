import { afterAll, beforeAll, expect, test } from 'vitest'
import { likebenchSummary } from '../../src-main/experiments/likebench/report.ts'
import { readTranscript } from '../../src-main/experiments/likebench/transcripts.ts'
import { tinyModels } from '../../src-main/models/catalog.ts'
import { runSpec } from '../support/experiments.ts'
import { startTestOllama, type TestOllama } from '../support/ollama.ts'
import { scratchLab } from '../support/scratch.ts'

let ollama: TestOllama
beforeAll(async () => void (ollama = await startTestOllama()))
afterAll(() => ollama.stop())

test("a real model writes every kind of answer in a conversation's schemas", async () => {
  const lab = scratchLab()
  const run = await runSpec(lab, {
    kind: 'likebench',
    cohort: { profiles: 1, detail: 'brief' },
    sessions: 2,
    turns: 1,
    assistants: [{ model: tinyModels.generator, label: 'tiny', mode: 'dynamic-profile' }],
    models: { user: tinyModels.judge },
    maxFacts: 1,
    judgeCheckPairs: 0,
    contextTokens: 4096,
    tokens: { message: 16, reply: 16, reason: 4, note: 8 },
  })
  expect(run.status).toBe('finished')
  const [{ incidents, turns }] = likebenchSummary(lab.db, run).assistants
  // A model this small may fall out of role or write up to its cap, but no call may fail.
  expect(incidents.filter(({ kind }) => !['out-of-role', 'recital', 'cut-short'].includes(kind))).toEqual([])
  expect(turns.scored + turns.onlyNa).toBe(2)
  const { sessions, memory } = readTranscript(lab.db, run.id, 'tiny', 'p01')
  const [last] = sessions[1].turns
  expect(Object.keys(last.scoring!.reasons)).toHaveLength(7)
  expect(last.trace.notes).toHaveProperty('formality')
  expect(memory!.facts).not.toBeNull()
})
