import { onTestFinished } from 'vitest'
import { derivationCost } from '../../src-main/studies/privacy/keys.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import type { FakeChat } from '../support/fake-server.ts'
import { scratchFolder } from '../support/scratch.ts'
import { passphrase, smallDesign, startEngine } from '../support/studies.ts'

/** A reply says which persona wrote it, so that a scripted person can have a taste. Joined up, it is no quotation. */
export function telltale({ text, format }: FakeChat) {
  const request = /New request:\n(.*)/.exec(text)?.[1]
  if (format || !request) return undefined
  const persona = /The user's profile: (.*)/.exec(text)?.[1]
  return persona ? `adapted: ${persona.replaceAll(' ', '')} (${request})` : `naive (${request})`
}

export function engineOn(folder: string) {
  const engine = startEngine(folder)
  onTestFinished(() => engine.lab.close())
  return engine
}

export async function openStudy(changes: object = {}, settings: Parameters<typeof useFakeServer>[0] = {}) {
  const server = await useFakeServer(settings)
  const folder = scratchFolder()
  const engine = engineOn(folder)
  // A lock names its own cost, so these many studies can have a cheap one.
  const { N } = derivationCost
  derivationCost.N = 1024
  const { id } = await engine
    .call('studies.create', { name: 'Tastes', design: smallDesign(changes), passphrase })
    .finally(() => (derivationCost.N = N))
  return { ...engine, server, folder, study: id as string }
}
