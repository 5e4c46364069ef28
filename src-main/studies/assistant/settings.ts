import { z } from 'zod'
import { newToken } from '../../foundation/loopback.ts'
import type { Database } from '../../store/database.ts'
import { personDocuments } from '../../store/person.ts'

export const mostGenerations = 8

export const assistantSettings = z.strictObject({
  /** Whether the app serves it while the vault is unlocked. */
  isOn: z.boolean(),
  /** 0 takes a free one, which is then kept. */
  port: z.int().min(0).max(65_535),
  /** How many replies are written for a request. With more than one, nothing is sent until all are. */
  bestOf: z.int().min(1).max(mostGenerations),
  /** The person's agreement that requests from chat apps may wait as comparisons. */
  keepsRequests: z.boolean(),
  contextTokens: z.int().min(2048).max(262_144),
  /** For a client that names no limit. */
  replyTokens: z.int().min(4).max(32_768),
})

export type AssistantSettings = z.output<typeof assistantSettings>

/** The window is that of the rest of the lab, since Ollama loads a model again for another. */
const defaults: AssistantSettings = {
  isOn: false,
  port: 0,
  bestOf: 1,
  keepsRequests: false,
  contextTokens: 4096,
  replyTokens: 1024,
}

const { readDocument, saveDocument } = personDocuments<{
  assistant: Partial<AssistantSettings>
  assistantKey: string
}>()

export function readSettings(db: Database): AssistantSettings {
  return { ...defaults, ...readDocument(db, 'assistant') }
}

export function saveSettings(db: Database, changes: Partial<AssistantSettings>): void {
  saveDocument(db, 'assistant', { ...readDocument(db, 'assistant'), ...changes })
}

export function readKey(db: Database): string {
  return readDocument(db, 'assistantKey') ?? replaceKey(db)
}

export function replaceKey(db: Database): string {
  const key = `pl-${newToken()}`
  saveDocument(db, 'assistantKey', key)
  return key
}
