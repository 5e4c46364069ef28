import OpenAI from 'openai'
import { vi } from 'vitest'
import { seedFor } from '../../src-main/foundation/random.ts'
import { shippedPersonas } from '../../src-main/studies/play/pool.ts'
import { derivationCost } from '../../src-main/studies/privacy/keys.ts'
import { engineOn } from '../studies/fixture.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { fakeModels, type FakeChat } from '../support/fake-server.ts'
import { scratchFolder } from '../support/scratch.ts'
import { passphrase, type Call } from '../support/studies.ts'

// A lock names its own cost, so these many vaults can have a cheap one.
derivationCost.N = 1024

const personas = shippedPersonas()

/** Each shipped persona has a length of its own, from 3 to 120 words. The plain model writes 60. */
export function byPersona({ text, format }: FakeChat) {
  if (format) return undefined
  const persona = personas.find((each) => text.includes(each))
  const length = persona ? 3 + 3 * personas.toSorted((a, b) => seedFor(a) - seedFor(b)).indexOf(persona) : 60
  return Array.from({ length }, (_, index) => `${persona ? 'word' : 'plain'}${index}`).join(' ')
}

export const words = (text: string) => text.split(' ').length
export const user = (content: string) => ({ role: 'user' as const, content })
export const models = { generator: fakeModels.generator, embedder: fakeModels.embedder }

export async function clientOf(call: Call) {
  const { url, key } = (await call('assistant.status')).address
  return new OpenAI({ baseURL: url, apiKey: key, maxRetries: 0 })
}

/** A new vault whose assistant is switched on, before a fake model server. */
export async function servedAssistant(changes: object = {}) {
  const server = await useFakeServer({ reply: byPersona })
  const folder = scratchFolder()
  const { lab, call } = engineOn(folder)
  await call('personal.create', { passphrase, models })
  await call('assistant.configure', { changes: { isOn: true, ...changes } })
  const client = await clientOf(call)
  return {
    server,
    folder,
    lab,
    call,
    client,
    generations: () => server.requests.filter(({ kind }) => kind === 'generate'),
    async say(content: string, more: object = {}) {
      const { choices } = await client.chat.completions.create({
        model: 'personal',
        messages: [user(content)],
        ...more,
      })
      return choices[0].message.content!
    },
  }
}

/** The pair of the open request, or null once it has none left. */
export function nextPair(call: Call) {
  return vi.waitFor(
    async () => {
      const { open } = await call('assistant.taste')
      if (open?.stage === 'writing') throw new Error('Its replies are still being written.')
      return open
    },
    { timeout: 60_000, interval: 5 },
  )
}

export const shorter = ({ left, right }: { left: string; right: string }) =>
  left.length < right.length ? 'left' : 'right'

/** Makes every choice that the first waiting request offers. */
export async function compareFirst(call: Call, choose = shorter) {
  await call('assistant.compare', { request: (await call('assistant.taste')).waiting[0].id })
  for (let pair = await nextPair(call); pair; pair = await nextPair(call))
    await call('assistant.choose', { pair: pair.pair, choice: choose(pair) })
}
