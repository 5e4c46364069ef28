// What the assistant has learned: a function of the stored choices, so that undoing one leaves no trace of it.
import { max, sort } from 'd3'
import { Interruption } from '../../foundation/errors.ts'
import { learnerOf, repliesToCompare, type Learner, type Lesson } from '../../methods/scout/learner.ts'
import type { Arm, Verdict } from '../../methods/types.ts'
import type { Gateway } from '../../models/types.ts'
import { readRequests, type KeptPair, type KeptRequest } from '../../store/assistant.ts'
import type { Database } from '../../store/database.ts'
import { readDuels, readQueries, readReplies, type Choice } from '../../store/person.ts'
import { readDocument } from '../play/documents.ts'
import type { Protocol } from '../play/protocol.ts'
import { historyOf } from '../play/writing.ts'

export interface Knowledge {
  protocol: Protocol
  personas: string[]
  learner: Learner
  /** The best first. None while nothing speaks for one persona over another. */
  favourites(count: number): Arm[]
  /** How many replies a comparison needs. */
  repliesToCompare: number
}

export interface KnowledgeCache {
  get(): Promise<Knowledge>
  /** For a change made through this connection. Those of other connections and processes are noticed. */
  invalidate(): void
}

export function cacheKnowledge(db: Database, gateway: () => Gateway, closing: AbortSignal): KnowledgeCache {
  let cached: { version: unknown; knowledge: Promise<Knowledge> } | undefined
  return {
    async get() {
      closing.throwIfAborted()
      const version = db.pragma('data_version', { simple: true })
      if (!cached || cached.version !== version) cached = { version, knowledge: learn(db, gateway(), closing) }
      const asked = cached
      const knowledge = await asked.knowledge.catch((error: unknown) => {
        if (cached === asked) cached = undefined
        throw error
      })
      closing.throwIfAborted()
      return knowledge
    },
    invalidate: () => void (cached = undefined),
  }
}

async function learn(db: Database, gateway: Gateway, closing: AbortSignal): Promise<Knowledge> {
  const [protocol, pool] = [readDocument(db, 'course')!, readDocument(db, 'pool')]
  if (!pool) throw new Interruption('Your personas are still being built. "Personalise for me" shows how far that is.')
  const { owner, models } = protocol
  const personas = await gateway.embed({ owner, purpose: 'embedding', model: models.embedder, texts: pool.personas })
  closing.throwIfAborted()

  const needed = Math.min(repliesToCompare, personas.length)
  const compared = readRequests(db).filter(
    ({ purpose, replies }) => purpose === 'comparison' && replies.length >= needed,
  )
  const history = [...(readDocument(db, 'importedChats') ?? []), ...historyOf(readDocument(db, 'writing') ?? '')]
  const learner = learnerOf(
    { personas, history },
    inOrder([...askedLessons(db), ...compared.map((request) => dated(lessonOf(request), request.pairs))]),
  )
  return {
    protocol,
    personas: pool.personas,
    learner,
    favourites: (count) => (learner.choices > 0 || pool.source === 'writing' ? learner.favourites(count) : []),
    repliesToCompare: needed,
  }
}

type DatedLesson = Lesson & { chosenAt: string | undefined }

function dated(lesson: Lesson, pairs: Pick<KeptPair, 'choice' | 'chosenAt'>[]): DatedLesson {
  return { ...lesson, chosenAt: max(pairs, ({ choice, chosenAt }) => (choice === 'skip' ? null : chosenAt)) }
}

/** Replies with no choice among them only show how each persona writes. */
const undecidedLessons = 4

/** The learner remembers the latest lessons only, so those with no choice must not crowd out the others. */
function inOrder(lessons: DatedLesson[]): Lesson[] {
  const decided = lessons.filter(({ chosenAt }) => chosenAt !== undefined)
  const undecided = lessons.filter(({ chosenAt }) => chosenAt === undefined)
  return [...sort(decided, ({ chosenAt }) => chosenAt), ...undecided.slice(-undecidedLessons)]
}

/** The finished requests that the person typed into the app. */
function askedLessons(db: Database): DatedLesson[] {
  return readQueries(db).flatMap(({ position, input, returned }) => {
    if (returned === null) return []
    const shown = readDuels(db, position)
    const duels = shown.flatMap(({ champion, challenger, verdict }) =>
      verdict === null || verdict === 'none' ? [] : { champion, challenger, verdict },
    )
    return dated({ input, replies: readReplies(db, position), duels }, shown)
  })
}

const verdicts: Record<Choice, Verdict> = { left: 'champion', right: 'challenger', tie: 'tie', skip: 'none' }

export function lessonOf({ input, replies, pairs }: KeptRequest): Lesson {
  const duels = pairs.flatMap(({ left, right, choice }) =>
    choice === null ? [] : { champion: left, challenger: right, verdict: verdicts[choice] },
  )
  return { input, replies, duels }
}
