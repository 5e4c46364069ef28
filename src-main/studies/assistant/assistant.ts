import { randomInt } from 'node:crypto'
import PQueue from 'p-queue'
import { cached } from '../../foundation/cache.ts'
import { Interruption, messageOf } from '../../foundation/errors.ts'
import { fieldError } from '../../foundation/field-errors.ts'
import type { Listener } from '../../foundation/loopback.ts'
import type { Opinion } from '../../methods/scout/opinions.ts'
import { openGateway } from '../../models/gateway.ts'
import type { Gateway } from '../../models/types.ts'
import type { Database } from '../../store/database.ts'
import type { Lab } from '../../store/lab.ts'
import { isAppRequest } from './app-requests.ts'
import { modelName } from './chat-request.ts'
import { openComparisons, type Comparisons, type ComparisonsView } from './comparisons.ts'
import { cacheKnowledge } from './knowledge.ts'
import { personalReply } from './replies.ts'
import { serveAssistant, type Answerer } from './server.ts'
import { readKey, readSettings, replaceKey, saveSettings, type AssistantSettings } from './settings.ts'

export interface AssistantStatus {
  settings: AssistantSettings
  /** What a chat app needs. Null unless this process is serving. */
  address: { url: string; key: string; model: string } | null
  /** Why it is not serving as the settings say. */
  problem: string | null
}

export interface TasteView extends ComparisonsView {
  choices: number
  opinions: Opinion[]
  /** Null while replies are the plain model's. */
  persona: string | null
}

/** The everyday assistant of one unlocked vault. */
export interface Assistant {
  comparisons: Comparisons
  /** Aborted as `close` begins. */
  closing: AbortSignal
  status(): AssistantStatus
  taste(): Promise<TasteView>
  test(input?: string): Promise<void>
  /** Starts, moves or stops the server to match. Changes nothing if it cannot. */
  configure(changes: Partial<AssistantSettings>): Promise<void>
  /** The earlier key stops working at once. */
  replaceKey(): void
  /** Serves if it is switched on. A failure is only noted, so that it cannot keep the vault locked. */
  resume(): Promise<void>
  /** Serves whatever the switch says, once the models have been found. */
  serve(options: Partial<Pick<AssistantSettings, 'port' | 'bestOf'>>): Promise<void>
  close(): Promise<void>
}

/** It owns `db`. Another process may erase the vault, which `isErased` tells. */
export function openAssistant(lab: Lab, db: Database, isErased: () => boolean): Assistant {
  // A request that is deleted is then overwritten, and not only left unreachable.
  db.pragma('secure_delete = ON')
  const closing = new AbortController()
  const gatewayFor = cached(1, (contextTokens: number) =>
    openGateway(lab, { db, contextTokens, followsUpdates: true, signal: closing.signal }),
  )
  const gateway = (): Gateway => gatewayFor(readSettings(db).contextTokens)
  const knowledge = cacheKnowledge(db, gateway, closing.signal)
  const comparisons = openComparisons(db, gateway, knowledge)
  const turns = new PQueue({ concurrency: 1 })
  let listener: Listener | undefined
  let problem: string | null = null
  let fixedBestOf: number | undefined

  const answerer: Answerer = {
    key() {
      closing.signal.throwIfAborted()
      if (isErased()) throw new Interruption('The data behind this assistant was erased.')
      return readKey(db)
    },
    answer: (request, caller) =>
      comparisons.yieldTo(async () => {
        const known = await knowledge.get()
        const { replyTokens, bestOf } = readSettings(db)
        const call = {
          ...request,
          ...caller,
          model: known.protocol.models.generator,
          // With no seed from the client, asking again gives another reply.
          seed: request.seed ?? randomInt(2 ** 31),
          temperature: request.temperature ?? known.protocol.temperature,
          maxTokens: request.maxTokens ?? replyTokens,
        }
        if (isAppRequest(request.messages)) return gateway().chat(call)
        // A program reads JSON, so the person's taste can neither choose among such replies nor be learned from them.
        const outcome = await personalReply(gateway(), known, call, request.format ? 1 : (fixedBestOf ?? bestOf))
        closing.signal.throwIfAborted()
        if (outcome.status === 'ok' && !request.format && readSettings(db).keepsRequests)
          comparisons.keep(known, request.messages, outcome.value.text)
        return outcome
      }),
  }

  /** Without a port it takes the one that it had last, or for this once a free one. */
  async function listen(port?: number): Promise<void> {
    closing.signal.throwIfAborted()
    if (listener && (port ?? listener.port) === listener.port) return
    const usual = readSettings(db).port
    const earlier = listener
    problem = null
    listener = await serveAssistant(answerer, port ?? usual).catch((error: unknown) => {
      if (port !== undefined) throw fieldError('changes.port', messageOf(error))
      problem = `Port ${usual} is in use, so the assistant has another address this time.`
      return serveAssistant(answerer, 0)
    })
    if (problem === null) saveSettings(db, { port: listener.port })
    await earlier?.close()
  }

  async function stopListening(): Promise<void> {
    const earlier = listener
    listener = undefined
    problem = null
    await earlier?.close()
  }

  /** So that the first request waits for neither. */
  async function findModels(): Promise<void> {
    const { protocol } = await knowledge.get()
    await gateway().describe(protocol.models.generator)
  }

  async function configure(changes: Partial<AssistantSettings>): Promise<void> {
    closing.signal.throwIfAborted()
    const { isOn } = { ...readSettings(db), ...changes }
    if (isOn) await listen(changes.port)
    else await stopListening()
    saveSettings(db, { ...changes, ...(listener && changes.port === 0 && { port: listener.port }) })
    if (changes.keepsRequests === false) comparisons.discard(({ source }) => source === 'chat')
    // A failure here is met again, and reported, at the first request.
    if (isOn) void Promise.allSettled([findModels()])
  }

  return {
    comparisons,
    closing: closing.signal,
    status: () => ({
      settings: readSettings(db),
      address: listener ? { url: `http://127.0.0.1:${listener.port}/v1`, key: readKey(db), model: modelName } : null,
      problem,
    }),
    async taste() {
      const known = await knowledge.get()
      const { learner, personas, favourites } = known
      const persona = favourites(1).map((arm) => personas[arm])[0] ?? null
      return { choices: learner.choices, opinions: learner.opinions(), persona, ...comparisons.view(known) }
    },
    test: async (input) => comparisons.test(await knowledge.get(), input),
    configure: (changes) => turns.add(() => configure(changes)),
    replaceKey: () => void replaceKey(db),
    async resume() {
      if (readSettings(db).isOn) await turns.add(() => configure({})).catch((error) => (problem = messageOf(error)))
    },
    async serve({ port, bestOf }) {
      fixedBestOf = bestOf
      await findModels()
      await turns.add(() => listen(port))
    },
    async close() {
      closing.abort(new Interruption('Your data was locked.'))
      await Promise.all([turns.add(stopListening), comparisons.close()])
      db.close()
    },
  }
}
