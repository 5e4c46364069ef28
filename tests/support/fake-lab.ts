import { onTestFinished, vi } from 'vitest'
import { startFakeServer } from './fake-server.ts'

/** A fake server that this process's gateways use until the test ends. Child processes inherit it. */
export async function useFakeServer(settings?: Parameters<typeof startFakeServer>[0]) {
  const server = await startFakeServer(settings)
  for (const [name, value] of Object.entries(server.env)) vi.stubEnv(name, value)
  onTestFinished(async () => {
    vi.unstubAllEnvs()
    await server.stop()
  })
  return server
}
