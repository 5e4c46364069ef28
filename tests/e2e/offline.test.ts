import { execFile } from 'node:child_process'
import path from 'node:path'
import { promisify } from 'node:util'
import { expect, test, vi } from 'vitest'
import { startTestOllama } from '../support/ollama.ts'
import { scratchFolder } from '../support/scratch.ts'

vi.stubEnv('PERSONA_LAB_THREADS', '1')

test('with models in place, a live run and every screen work with loopback alone', async () => {
  await (await startTestOllama()).stop()
  const walk = path.join(import.meta.dirname, '..', 'support', 'offline-walk.ts')
  const isolated = ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh']
  const { stdout } = await promisify(execFile)('unshare', [...isolated, process.execPath, walk, scratchFolder()])

  const found = JSON.parse(stdout)
  expect(found).toMatchObject({ interfaces: ['lo'], status: 'finished', cause: null, problems: [] })
  expect(found.liveCalls).toBeGreaterThan(10)
  const screens = ['/', '/new', '/runs', '/models', '/profiles', '/personal', '/studies', '/reviews']
  expect(found.visited).toEqual(expect.arrayContaining([...screens, '/runs/duels/duels', '/runs/likebench/report']))
})
