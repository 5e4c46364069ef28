import type { HistoryEntry } from '../../datasets/types.ts'
import type { PersonaModel } from '../../models/create.ts'
import { personDocuments } from '../../store/person.ts'
import type { Protocol } from './protocol.ts'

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
  /** The name under which vaults store their protocol. */
  course: Protocol
  consent: { at: string }
  writing: string
  /** Exchanges from the person's other chat apps, the oldest first. */
  importedChats: HistoryEntry[]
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

export const { saveDocument, readDocument, removeDocument } = personDocuments<Documents>()
