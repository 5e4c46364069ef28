import { expect, test, vi } from 'vitest'
import { Interruption } from '../../src-main/foundation/errors.ts'
import { openGateway } from '../../src-main/models/gateway.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels, type Fault } from '../support/fake-server.ts'
import { scratchLab } from '../support/scratch.ts'
import { ask, valueOf } from './calls.ts'

const interruption = (cause: RegExp) => (error: unknown) => error instanceof Interruption && cause.test(error.message)

test.each<Fault>(['500', '503', 'cut', 'invalid-json'])(
  'a passing fault (%s) gives the undisturbed reply',
  async (fault) => {
    const server = await useFakeServer({ reply: () => 'Fine.' })
    const gateway = openGateway(scratchLab())
    server.inject(fault, { times: 4 })
    expect(valueOf(await gateway.generate(ask('Hi'))).text).toBe('Fine.')
    expect(gateway.counts().live).toBe(1)
  },
)

test.each<[Fault, RegExp]>([
  ['stop', /not running/],
  ['hang', /no answer within the deadline/],
  ['500', /status 500/],
  ['503', /status 503/],
  ['cut', /lost the connection/],
  ['invalid-json', /invalid JSON/],
])(
  'a lasting fault (%s) interrupts every waiting call with its cause, stores nothing, and can be resumed',
  async (fault, cause) => {
    const server = await useFakeServer({ reply: () => 'Fine.' })
    const lab = scratchLab()
    const gateway = openGateway(lab)
    await gateway.describe(fakeModels.generator)
    if (fault === 'hang') vi.stubEnv('PERSONA_LAB_DEADLINE_SECONDS', '0.05')
    server.inject(fault, { times: Infinity })
    const calls = Array.from({ length: 20 }, (_, seed) => gateway.generate(ask('Hi', { seed })))
    await Promise.all(calls.map((call) => expect(call).rejects.toSatisfy(interruption(cause))))
    expect(server.requests.length).toBeLessThanOrEqual(5)
    expect(lab.db.prepare('SELECT count(*) FROM calls').pluck().get()).toBe(0)

    vi.stubEnv('PERSONA_LAB_DEADLINE_SECONDS', '')
    await server.heal()
    expect(valueOf(await gateway.generate(ask('Hi'))).text).toBe('Fine.')
  },
)

test('a reply from a model that changed during the call is not stored, and the pin holds on resume', async () => {
  const server = await useFakeServer()
  const lab = scratchLab()
  const gateway = openGateway(lab)
  const pinned = { [fakeModels.generator]: await gateway.describe(fakeModels.generator) }
  server.settings.reply = () => void (server.settings.digest = 'second')
  await expect(gateway.generate(ask('Hi'))).rejects.toSatisfy(interruption(/has changed: its digest/))
  await expect(openGateway(lab, { pinned }).describe(fakeModels.generator)).rejects.toSatisfy(
    interruption(/has changed/),
  )
  await expect(gateway.generate(ask('Hi'))).rejects.toSatisfy(interruption(/has changed/))
  expect(server.requests).toHaveLength(1)

  Object.assign(server.settings, { digest: 'first', reply: () => 'Original.' })
  expect(valueOf(await openGateway(lab, { pinned }).generate(ask('Hi'))).text).toBe('Original.')
})

test('a model that is removed in the middle of a run interrupts it', async () => {
  const server = await useFakeServer()
  const gateway = openGateway(scratchLab())
  await gateway.generate(ask('Hi'))
  server.settings.models = []
  await expect(gateway.generate(ask('Again'))).rejects.toSatisfy(interruption(/no longer has it/))
})
