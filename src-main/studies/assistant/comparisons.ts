// The requests that wait for the person, and the pairs that they are shown: comparisons that teach, and blind tests.
import { sort } from 'd3'
import { InputError } from '../../foundation/errors.ts'
import { randomFor, seedFor } from '../../foundation/random.ts'
import { pairsPerRequest } from '../../methods/scout/learner.ts'
import type { Arm } from '../../methods/types.ts'
import type { Gateway, Message } from '../../models/types.ts'
import {
  addPair,
  addReply,
  addRequest,
  closeRequest,
  deleteRequest,
  findRequest,
  hasRequest,
  readRequests,
  reopenRequest,
  requestOfPair,
  savePairChoice,
  type KeptRequest,
  type Turn,
} from '../../store/assistant.ts'
import type { Database } from '../../store/database.ts'
import type { Choice } from '../../store/person.ts'
import { naivePersona } from '../../store/subjects.ts'
import { readDocument } from '../play/documents.ts'
import { fitReply } from '../play/fit-reply.ts'
import { limits } from '../play/protocol.ts'
import { endsInOwnWords } from './app-requests.ts'
import { startIdleWork, type IdleWork } from './idle-work.ts'
import { mostWaiting } from './history.ts'
import { lessonOf, type Knowledge, type KnowledgeCache } from './knowledge.ts'
import { withPersona } from './replies.ts'
import { readSettings } from './settings.ts'

/** The request that the person has opened. Nothing in it says which persona wrote what. */
export type OpenRequest = Pick<KeptRequest, 'id' | 'purpose' | 'earlier' | 'input'> &
  ({ stage: 'writing'; done: number; total: number } | { stage: 'pair'; pair: number; left: string; right: string })

export interface ComparisonsView {
  open: OpenRequest | null
  /** The most useful first. */
  waiting: { id: number; input: string; source: KeptRequest['source']; isReady: boolean }[]
  /** The request that was last opened had no two replies to show. */
  hadNoPair: boolean
  /** Why replies are not being written. */
  problem: string | null
}

export interface Comparisons extends Pick<IdleWork, 'yieldTo' | 'close'> {
  view(known: Knowledge): ComparisonsView
  /** Lets a served request wait, if it would teach more than one that is waiting already. */
  keep(known: Knowledge, messages: Message[], served: string): void
  open(request: number): void
  /** Opens a blind test on a typed request, or else on the latest waiting one that has taught nothing. */
  test(known: Knowledge, input?: string): void
  choose(pair: number, choice: Choice): void
  undo(pair: number): void
  leave(): void
  discard(which: (request: KeptRequest) => boolean): void
}

/** Each takes up to eight generations, so only the next few are written ahead. */
const readyAhead = 2
const earlierTurns = { count: 4, characters: 1000 }

export function openComparisons(db: Database, gateway: () => Gateway, knowledge: KnowledgeCache): Comparisons {
  let openId = readRequests(db, 'open').find(({ purpose }) => purpose === 'test')?.id
  let hadNoPair = false
  const opened = (): KeptRequest | undefined => readRequests(db, 'open').find(({ id }) => id === openId)
  const work = startIdleWork(writeNextReply, () => openId !== undefined)

  /** Those that have been begun come first, so that no writing is lost. */
  function waiting({ learner }: Knowledge): KeptRequest[] {
    return sort(
      readRequests(db, 'open').filter(({ purpose }) => purpose === 'comparison'),
      ({ replies }) => -replies.length,
      ({ input, served }) => -learner.wouldTeach(input, served),
      ({ id }) => -id,
    )
  }

  async function writeNextReply(signal: AbortSignal): Promise<boolean> {
    const known = await knowledge.get()
    const request = [opened(), ...waiting(known).slice(0, readyAhead)].find((each) => each && !isReady(known, each))
    if (!request) return false
    const arm = nextPersona(known, request)
    const text = await writeReply(gateway(), known, request, arm, signal)
    addReply(db, request.id, arm, text)
    if (request.replies.length + 1 >= known.repliesToCompare) knowledge.invalidate()
    return true
  }

  function show(known: Knowledge, request: KeptRequest): OpenRequest | null {
    const { id, purpose, earlier, input, replies, pairs } = request
    const about = { id, purpose, earlier, input }
    if (!isReady(known, request))
      return { ...about, stage: 'writing', done: replies.length, total: repliesNeeded(known, request) }
    const pending = pairs.find(({ choice }) => choice === null)
    const textOf = (persona: Arm): string => replies.find(({ arm }) => arm === persona)!.text!
    if (pending)
      return { ...about, stage: 'pair', pair: pending.id, left: textOf(pending.left), right: textOf(pending.right) }

    const next = nextPair(known, request)
    if (!next) {
      hadNoPair = pairs.length === 0
      close(id)
      return null
    }
    const isSwapped = randomFor(known.protocol.owner, 'assistant sides', id, pairs.length)() < 0.5
    const [left, right] = isSwapped ? next.toReversed() : next
    addPair(db, id, left, right)
    return show(known, findRequest(db, id)!)
  }

  function close(id: number): void {
    closeRequest(db, id)
    if (id === openId) openId = undefined
    knowledge.invalidate()
  }

  function leave(): void {
    if (opened()?.purpose === 'test') close(openId!)
    openId = undefined
    hadNoPair = false
  }

  function open(id: number): void {
    if (!readRequests(db, 'open').some((request) => request.id === id))
      throw new InputError('That request is no longer waiting.')
    if (id !== openId) leave()
    openId = id
    work.restart()
  }

  return {
    open,
    leave,
    yieldTo: work.yieldTo,
    close: work.close,
    view(known) {
      const request = opened()
      return {
        open: request ? show(known, request) : null,
        waiting: waiting(known).map((each) => ({
          id: each.id,
          input: each.input,
          source: each.source,
          isReady: isReady(known, each),
        })),
        hadNoPair,
        problem: work.problem(),
      }
    },
    keep(known, messages, served) {
      const turns = messages.filter((message): message is Turn => message.role !== 'system')
      if (!endsInOwnWords(turns)) return
      const input = turns.pop()!.content
      if (!input.trim() || input.length > limits.request || hasRequest(db, input)) return
      const earlier = turns
        .slice(-earlierTurns.count)
        .map((turn) => ({ role: turn.role, content: turn.content.slice(0, earlierTurns.characters).toWellFormed() }))
      addRequest(db, { purpose: 'comparison', source: 'chat', earlier, input, served })
      for (const { id } of waiting(known).slice(mostWaiting)) if (id !== openId) closeRequest(db, id)
    },
    test(known, input) {
      if (known.favourites(1).length === 0)
        throw new InputError('The assistant still answers as the plain model does. Make a choice first.')
      const unused = readRequests(db, 'open').findLast(
        ({ purpose, pairs }) => purpose === 'comparison' && !pairs.length,
      )
      const request = input === undefined ? unused : ({ source: 'typed', earlier: [], input, served: '' } as const)
      if (!request) throw new InputError('No unused request is waiting. Type one.')
      if ('id' in request) close(request.id)
      open(addRequest(db, { ...request, earlier: [...request.earlier], purpose: 'test' }))
    },
    choose(pair, choice) {
      const request = requestOfPair(db, pair)
      const earlier = request?.pairs.find(({ id }) => id === pair)!.choice
      if (earlier === choice) return
      if (earlier !== null)
        throw new InputError('That pair is no longer the one to judge, so the choice was not stored.')
      savePairChoice(db, pair, choice)
      if (request!.pairs.length >= (request!.purpose === 'test' ? 1 : pairsPerRequest)) close(request!.id)
      knowledge.invalidate()
    },
    undo(pair) {
      const request = requestOfPair(db, pair)!
      // The tally has since shown which reply was whose, so a test cannot be taken again.
      if (request.purpose === 'test') deleteRequest(db, request.id)
      else reopenRequest(db, request.id, pair)
      if (!mayWait(db, request)) close(request.id)
      knowledge.invalidate()
    },
    discard(which) {
      for (const { id } of readRequests(db, 'open').filter(which)) close(id)
    },
  }
}

/** Not once the person has turned off the keeping of requests, or has removed the chat that it was imported with. */
function mayWait(db: Database, { source, input }: KeptRequest): boolean {
  if (source === 'chat') return readSettings(db).keepsRequests
  return (readDocument(db, 'importedChats') ?? []).some((entry) => entry.input === input)
}

function repliesNeeded(known: Knowledge, { purpose }: KeptRequest): number {
  return purpose === 'test' ? 2 : known.repliesToCompare
}

function isReady(known: Knowledge, request: KeptRequest): boolean {
  return request.replies.length >= repliesNeeded(known, request)
}

function nextPersona({ learner, repliesToCompare }: Knowledge, { purpose, replies }: KeptRequest): Arm {
  const wanted = purpose === 'test' ? [naivePersona, ...learner.favourites(1)] : learner.toRead(repliesToCompare)
  return wanted.find((arm) => !replies.some((reply) => reply.arm === arm))!
}

function nextPair({ learner }: Knowledge, request: KeptRequest): Arm[] | null {
  const { purpose, replies } = request
  if (purpose === 'test') return replies.every(({ text }) => text !== null) ? replies.map(({ arm }) => arm) : null
  const pair = learner.nextPair(lessonOf(request))
  return pair && [pair.champion, pair.challenger]
}

/** Not through the store of calls, so that deleting a request leaves no copy of it. */
function writeReply(
  gateway: Gateway,
  { protocol, personas }: Knowledge,
  { id, earlier, input }: KeptRequest,
  arm: Arm,
  signal: AbortSignal,
): Promise<string | null> {
  const { owner, models, temperature, replyTokens } = protocol
  const persona = personas[arm] ?? null
  const call = {
    owner,
    temperature,
    purpose: 'response',
    model: models.generator,
    maxTokens: replyTokens,
    messages: withPersona(persona, [...earlier, { role: 'user', content: input }]),
    seed: seedFor('comparison', owner, id, arm),
  }
  return fitReply({ generate: (each) => gateway.chat({ ...each, signal }) }, call, persona, input)
}
