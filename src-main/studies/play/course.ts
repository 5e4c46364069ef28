import { z } from 'zod'
import type { MethodChoice } from '../../methods/method-choice.ts'
import { defaultModels } from '../../models/catalog.ts'
import type { PersonaModel } from '../../models/create.ts'
import type { PinnedModel } from '../../models/types.ts'
import type { Database } from '../../store/database.ts'
import { readPersonDocument, removePersonDocument, savePersonDocument } from '../../store/person.ts'

export const limits = { request: 2000, writing: 100_000, answer: 5000, draft: 1_000_000, rounds: 30 }

export const requestText = z.string().trim().min(1, 'Write a request').max(limits.request)
export const writingText = z.string().trim().max(limits.writing)
/** As typed, and longer than may be sent, so that a text that is refused can still be shortened after a reload. */
export const draftText = z.string().max(limits.draft)
export const modelName = z
  .string()
  .trim()
  .regex(/^[^\s"]+$/, 'Name a model, with no spaces or quotes')

/** How replies come about, in a study and in "Personalise for me" alike. */
export const generationFields = {
  replyTokens: z.int().min(4).max(1024).default(256),
  temperature: z.number().min(0).max(2).default(0.7),
  lookAhead: z.boolean().default(true),
}

export const modelFields = {
  generator: modelName.default(defaultModels.generator),
  embedder: modelName.default(defaultModels.embedder),
}

export const personaFields = {
  /** "writing" falls back on the shipped pool for someone who gives none. */
  source: z.enum(['shipped', 'writing']).default('shipped'),
  count: z.int().min(2).max(400).default(40),
  tokens: z.int().min(8).max(600).default(400),
}

/** All that decides what one person is shown. Their vault keeps it, so that later edits and defaults change nothing. */
export interface Course {
  owner: string
  /** Picks from the shipped pool. */
  seed: number
  /** One per block. */
  methods: MethodChoice[]
  rounds: number
  models: { generator: string; embedder: string }
  pinned?: Record<string, PinnedModel>
  personas: { source: 'shipped' | 'writing'; count: number; tokens: number }
  replyTokens: number
  temperature: number
  lookAhead: boolean
  /** Whether each query ends with the reply of the persona that the method returns. */
  showsBest: boolean
}

export interface StoredPool {
  /** "fallback" is the shipped pool, where the model could build none from the writing. */
  source: 'shipped' | 'writing' | 'fallback'
  keywords: string[]
  /** In the order of the method's arms. */
  personas: string[]
}

/** One per closing question, null where it was left open. */
export type ClosingAnswers = (string | number | null)[]

interface Documents {
  course: Course
  consent: { at: string }
  writing: string
  pool: StoredPool
  answers: ClosingAnswers
  /** Typed and not yet sent. No result or export reads these. */
  writingDraft: string
  answersDraft: ClosingAnswers
  requestDraft: string
  /** The models that were made in Ollama from this vault's personas. */
  createdModels: PersonaModel[]
  /** The LikeBench profile that a rehearsal played. */
  profile: string
}

export function keep<Name extends keyof Documents>(db: Database, name: Name, document: Documents[Name]): void {
  savePersonDocument(db, name, document)
}

export function discard(db: Database, name: keyof Documents): void {
  removePersonDocument(db, name)
}

export function kept<Name extends keyof Documents>(db: Database, name: Name): Documents[Name] | undefined {
  return readPersonDocument(db, name) as Documents[Name] | undefined
}
