import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { openGateway } from '../../src-main/models/gateway.ts'
import { writeServerList } from '../../src-main/models/server-list.ts'
import { openLab } from '../../src-main/store/lab.ts'
import { fakeModels, startFakeServer } from '../support/fake-server.ts'

const latency = 100
const calls = 100

/** Test servers that each work on one request at a time, with equal latency: two against one. */
export async function servers(): Promise<Record<string, number | string>> {
  const one = await measure(1)
  const two = await measure(2)
  const killed = await measure(2, calls / 4)
  return {
    calls,
    latencyMilliseconds: latency,
    oneServerCallsPerSecond: one.callsPerSecond,
    twoServersCallsPerSecond: two.callsPerSecond,
    twoServersSpeedUp: two.callsPerSecond / one.callsPerSecond,
    repliesLostWhenOneIsKilled: one.replies.filter((reply, index) => reply !== killed.replies[index]).length,
    liveCallOverheadMilliseconds: 1000 / one.callsPerSecond - latency,
    storedCallMilliseconds: one.storedMilliseconds,
  }
}

async function measure(count: number, killAfter?: number) {
  const started = await Promise.all(Array.from({ length: count }, () => startFakeServer({ latency })))
  const lab = openLab(mkdtempSync(path.join(tmpdir(), 'persona-lab-')))
  try {
    writeServerList(lab.folder, {
      localOllama: false,
      servers: started.map(({ url }) => ({ url, provider: 'ollama' })),
    })
    if (killAfter) started[0].inject('stop', { after: killAfter })
    const gateway = openGateway(lab)
    await gateway.describe(fakeModels.generator)
    const call = { owner: 'bench', purpose: 'response', model: fakeModels.generator, temperature: 0.7, maxTokens: 40 }
    async function reply(seed: number) {
      const content = `${`The history of user ${seed % 5}. `.repeat(100)}Persona ${seed}`
      const outcome = await gateway.generate({ ...call, seed, messages: [{ role: 'user', content }] })
      return outcome.status === 'ok' ? outcome.value.text : outcome.cause
    }
    async function pass() {
      const start = performance.now()
      const replies = await Promise.all(Array.from({ length: calls }, (_, seed) => reply(seed)))
      return { replies, milliseconds: performance.now() - start }
    }
    const [live, stored] = [await pass(), await pass()]
    return {
      replies: live.replies,
      callsPerSecond: (1000 * calls) / live.milliseconds,
      storedMilliseconds: stored.milliseconds / calls,
    }
  } finally {
    await lab.close()
    rmSync(lab.folder, { recursive: true })
    await Promise.all(started.map((server) => server.stop()))
  }
}
