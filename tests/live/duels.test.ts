import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { tinyModels } from '../../src-main/models/catalog.ts'
import { cliJson, startCli } from '../support/cli.ts'
import { writeJson } from '../support/experiments.ts'
import { startTestOllama } from '../support/ollama.ts'
import { scratchLab } from '../support/scratch.ts'
import { sharedPath, withoutShared } from '../support/shared.ts'

let ollama: Awaited<ReturnType<typeof startTestOllama>>
beforeAll(async () => void (ollama = await startTestOllama()))
afterAll(() => ollama.stop())

test.skipIf(withoutShared)(
  'a run on real PrefEval and real Ollama resumes after SIGKILL, and then needs no call',
  async () => {
    const lab = scratchLab()
    const spec = writeJson(lab.folder, 'spec.json', {
      kind: 'duels',
      data: { file: sharedPath('data', 'prefeval', 'implicit_preference', 'choice-based'), users: 2 },
      methods: ['naive', 'id-tap'],
      rounds: 2,
      feedback: { judge: 'model' },
      models: tinyModels,
      personas: { count: 3, tokens: 24 },
      responses: { tokens: 16 },
      contextTokens: 2048,
      judgeCheckPairs: 1,
    })
    const args = ['run', spec, '--lab', lab.folder]
    const calls = () => lab.db.prepare('SELECT key, created_at FROM calls').all()
    const { child, done } = startCli(args)
    await vi.waitFor(() => expect(calls().length).toBeGreaterThan(8), { timeout: 200_000 })
    child.kill('SIGKILL')
    await done
    const before = calls()

    const resumed = await cliJson(args)
    expect(resumed).toMatchObject({
      status: 'finished',
      source: 'live',
      methods: Array(2).fill({ users: 2, failures: 0 }),
    })
    expect(calls()).toEqual(expect.arrayContaining(before))
    expect(resumed.modelCalls.live).toBeGreaterThan(0)
    expect(resumed.modelCalls.live).toBeLessThanOrEqual(calls().length - before.length)
    expect(await cliJson(args)).toMatchObject({ run: resumed.run, methods: resumed.methods, modelCalls: { live: 0 } })
  },
)
