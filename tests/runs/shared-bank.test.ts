import { expect, test } from 'vitest'
import { cliJson } from '../support/cli.ts'
import { writeJson } from '../support/experiments.ts'
import { scratchFolder } from '../support/scratch.ts'
import { sharedPath, withoutShared } from '../support/shared.ts'

test.skipIf(withoutShared)(
  'the shared bank gives the known floor and ceiling, and id-tap beats its ablation',
  { timeout: 600_000 },
  async () => {
    const folder = scratchFolder()
    const spec = writeJson(folder, 'spec.json', {
      kind: 'duels',
      data: { bank: sharedPath('data', 'banks', 'alpaca-styles.json') },
      methods: ['naive', 'oracle', 'id-tap', { name: 'id-tap', label: 'ablation', challenger: 'random' }],
      seeds: [1, 2, 3],
    })
    const result = await cliJson(['run', spec, '--lab', folder])
    const [naive, oracle, idTap, ablation] = ['naive', 'oracle', 'id-tap', 'ablation'].map((label) =>
      result.methods.find((method) => method.label === label),
    )

    expect(result).toMatchObject({ status: 'finished', modelCalls: { live: 0, stored: 0 } })
    expect(naive.rougeL.mean).toBeCloseTo(0.2884, 4)
    expect(oracle.rougeL.mean).toBeCloseTo(0.4626, 4)
    expect(idTap).toMatchObject({ users: 36, failures: 0 })
    expect(idTap.rougeL.mean).toBeGreaterThanOrEqual(0.37)
    expect(idTap.rougeL.mean - ablation.rougeL.mean).toBeGreaterThan(0.01)
    expect(idTap.byRound.at(-1)).toBeCloseTo(idTap.rougeL.mean, 10)
  },
)
