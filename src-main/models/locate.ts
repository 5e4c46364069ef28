import { setTimeout as sleep } from 'node:timers/promises'
import { InputError, Interruption } from '../foundation/errors.ts'
import { prompt } from '../foundation/prompts.ts'
import type { Database } from '../store/database.ts'
import type { Lab } from '../store/lab.ts'
import { originalDigest } from '../store/repacked-models.ts'
import { glanceSeconds, lookupSeconds } from './deadline.ts'
import { describeFault, isLockedOut, type Connection } from './http.ts'
import { cloudRefusal, hasCloudName } from './ollama/client.ts'
import { missingOllama } from './ollama/local.ts'
import { providers } from './providers/index.ts'
import type { ServedModel } from './providers/types.ts'
import { backoffMilliseconds, tries } from './retries.ts'
import { readServerList, serverListFile } from './server-list.ts'
import { findServers, type Server } from './servers.ts'
import { survey } from './survey.ts'
import type { ModelInfo, PinnedModel } from './types.ts'

interface Wanted {
  name: string
  contextTokens: number
  pin?: PinnedModel
}

interface Holding {
  info: ModelInfo
  served: ServedModel
}

export interface Location {
  info: ModelInfo
  generates: boolean
  /** The servers that hold this very model, and those that did not answer (undefined), which may join later. */
  members: Map<Server, ServedModel | undefined>
  /** What was wrong with each server that did not answer, by its name. */
  faults: Map<string, string>
}

/** Embedders get one window whatever the run asks for, so that runs share their vectors. */
const embedderTokens = 2048

/** qwen3-embedding was trained with an instruction before each query, and none before a document. */
function queryPrefixOf(name: string): string | undefined {
  return /qwen3[-_ ]?embedding/i.test(name) ? `${prompt('embedding/query')} ` : undefined
}

/**
 * The digests that the server's model of that name is known by: none if it has no such model, and two where Ollama lists
 * the name both as it came and repacked.
 */
export async function digestsOn(db: Database, server: Server, connection: Connection, name: string): Promise<string[]> {
  const provider = providers[server.provider]
  const models = (await provider.list(connection)).filter((model) => provider.isSameName(model.name, name))
  if (models.some(({ cloud }) => cloud)) throw cloudRefusal(name)
  return models.flatMap(({ digest, formerDigest = digest }) => [originalDigest(db, digest), digest, formerDigest])
}

export async function holdingOn(
  db: Database,
  server: Server,
  connection: Connection,
  { name, pin, contextTokens: asked }: Wanted,
  onListed?: () => void,
): Promise<Holding | undefined> {
  const digests = await digestsOn(db, server, connection, name)
  onListed?.()
  if (digests.length === 0) return undefined
  const served = await providers[server.provider].open(connection, name)
  const { serverVersion, embeds, generates, longestContext } = served
  const digest = digests.find((known) => known === pin?.digest) ?? digests[0]
  const contextTokens = Math.min(pin?.contextTokens ?? (generates ? asked : embedderTokens), longestContext ?? Infinity)
  const queryPrefix = pin ? pin.queryPrefix : queryPrefixOf(name)
  return { served, info: { name, digest, serverVersion, contextTokens, embeds, ...(queryPrefix && { queryPrefix }) } }
}

/** Why the server's model cannot stand in for the expected one. Undefined if it can. */
export function mismatch(
  server: Server,
  found: Pick<ModelInfo, 'digest' | 'contextTokens'>,
  expected: PinnedModel,
): string | undefined {
  const short = (digest: string): string => digest.slice(0, 19)
  if (found.digest !== expected.digest) {
    return `its digest on ${server.name} is now ${short(found.digest)}, and was ${short(expected.digest)}`
  }
  if (found.contextTokens < expected.contextTokens) {
    return `its window on ${server.name} is now ${found.contextTokens} tokens, and was ${expected.contextTokens}`
  }
  return undefined
}

export function modelChanged(name: string, how: string): Interruption {
  return new Interruption(
    `The model "${name}" has changed: ${how}. Put the earlier model back and resume, or start a new run.`,
  )
}

export function serversDown(name: string, faults: string[]): Interruption {
  return new Interruption(
    `No server is answering for "${name}": ${faults.join('; ')}. Mend that and resume: nothing stored is lost.`,
  )
}

/** Finds the model that a name stands for: the pinned one, or else that of the first server that has the name. */
export async function locateModel(lab: Lab, wanted: Wanted, signal: AbortSignal): Promise<Location> {
  const { name, pin } = wanted
  if (hasCloudName(name)) throw cloudRefusal(name)
  for (let round = 1; ; round++) {
    const servers = await findServers(lab, signal)
    if (servers.length === 0) {
      if (readServerList(lab.folder).localOllama) throw new Interruption(missingOllama)
      throw new InputError(
        `${serverListFile(lab.folder)} turns off localOllama and lists no server. List one, or turn it on.`,
      )
    }
    const answers = await survey(lab, servers, { seconds: lookupSeconds, signal }, (server, connection, heard) =>
      holdingOn(lab.db, server, connection, wanted, heard),
    )
    signal.throwIfAborted()
    const surveyed = servers.map((server, index) => ({ server, ...answers[index] }))
    const holders = surveyed.flatMap((one) =>
      one.status === 'fulfilled' && one.value ? [{ server: one.server, ...one.value }] : [],
    )
    const silent = surveyed.filter((one) => one.status === 'rejected')
    const matching = holders.filter(({ server, info }) => !mismatch(server, info, pin ?? holders[0].info))
    if (matching.length > 0) {
      const members: Location['members'] = new Map(matching.map(({ server, served }) => [server, served]))
      for (const { server, reason } of silent) if (!(reason instanceof InputError)) members.set(server, undefined)
      const down = silent.filter(({ server }) => members.has(server))
      const faults = new Map(down.map(({ server, reason }) => [server.name, describeFault(reason)]))
      return { info: matching[0].info, generates: matching[0].served.generates, members, faults }
    }

    const refused = silent.find(({ reason }) => reason instanceof InputError)
    if (refused) throw refused.reason
    if (silent.length === 0) {
      if (holders.length > 0) throw modelChanged(name, mismatch(holders[0].server, holders[0].info, pin!)!)
      const advice = `No server has the model "${name}". Get it with "persona-lab setup ${name}"; "persona-lab doctor" lists the models here.`
      throw pin ? new Interruption(advice) : new InputError(advice)
    }
    if (round === tries || silent.every(({ reason }) => isLockedOut(reason))) {
      const fault = (one: (typeof surveyed)[number]): string =>
        `${one.server.name} ${one.status === 'rejected' ? describeFault(one.reason) : 'does not have it'}`
      throw serversDown(name, surveyed.map(fault))
    }
    await sleep(backoffMilliseconds(round), undefined, { signal }).catch(() => signal.throwIfAborted())
  }
}

/**
 * How a model differs now from its pin, if every server that has the name says so. A server that is silent proves
 * nothing, since stored results need none.
 */
export async function changeOf(lab: Lab, name: string, pin: PinnedModel): Promise<string | undefined> {
  const wanted = { name, pin, contextTokens: pin.contextTokens }
  const servers = await findServers(lab)
  const limits = { seconds: glanceSeconds, signal: lab.closing }
  const answers = await survey(lab, servers, limits, (server, connection, heard) =>
    holdingOn(lab.db, server, connection, wanted, heard),
  )
  const differences = answers.flatMap((answer, at) => {
    if (answer.status === 'rejected') return [undefined]
    return answer.value ? [mismatch(servers[at], answer.value.info, pin)] : []
  })
  return differences.includes(undefined) ? undefined : differences.at(0)
}

export function pinOf({ digest, serverVersion, contextTokens, queryPrefix }: PinnedModel): PinnedModel {
  return { digest, serverVersion, contextTokens, ...(queryPrefix && { queryPrefix }) }
}
