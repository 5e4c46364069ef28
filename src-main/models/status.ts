import { messageOf } from '../foundation/errors.ts'
import type { Lab } from '../store/lab.ts'
import { defaultModels, modelNames, tinyModels, type ModelRoles } from './catalog.ts'
import { isLoopback } from './hosts.ts'
import { describeFault, notRunning, Refusal, type Connection } from './http.ts'
import { isCloudOff } from './ollama/client.ts'
import { missingOllama } from './ollama/local.ts'
import { findOllama } from './ollama/program.ts'
import { providers, type ProviderName } from './providers/index.ts'
import type { ListedModel, ModelTraits, Provider } from './providers/types.ts'
import { readServerList, serverListFile } from './server-list.ts'
import { askServer, findServers, type Server } from './servers.ts'

interface ServerStatus {
  name: string
  provider: ProviderName
  origin: Server['origin']
  parallel: number
  /** Text sent to it leaves this machine. */
  remote: boolean
  version: string | null
  /** Ollama only. */
  cloudOff: boolean | null
  /** Null if it answers. */
  problem: string | null
}

interface ModelStatus extends ListedModel {
  embeds: boolean
  longestContext: number | null
  /** The names of the servers that hold this very model. */
  servers: string[]
}

export interface ModelsStatus {
  /** Why no model can be used, with the next step. Null if a server answers. */
  problem: string | null
  /** The kinds of server that a server list may name. */
  providers: { name: string; title: string }[]
  servers: ServerStatus[]
  models: ModelStatus[]
  remoteHosts: string[]
  defaults: ModelRoles & { missing: string[] }
  tiny: ModelRoles & { missing: string[] }
}

const statusSeconds = 15

/** What is listed beyond loopback, which is all that can get text. A study's text goes to no endpoint. */
export function remoteHosts(lab: Lab, { forStudies = false } = {}): string[] {
  const { servers, endpoints } = readServerList(lab.folder)
  return [...servers.map(({ url }) => url), ...((!forStudies && endpoints) || [])].filter((url) => !isLoopback(url))
}

/** It may start an installed Ollama to ask it, and never installs or downloads anything. */
export async function modelsStatus(lab: Lab, signal?: AbortSignal): Promise<ModelsStatus> {
  let surveys: Survey[] = []
  let problem: string | null = null
  let hosts: string[] = []
  try {
    hosts = remoteHosts(lab)
    surveys = await Promise.all((await findServers(lab, signal)).map((server) => survey(server, signal)))
    if (surveys.every(({ status }) => status.problem)) problem = whyUnusable(lab, surveys)
  } catch (error) {
    problem = messageOf(error)
  }
  signal?.throwIfAborted()

  const copies = Map.groupBy(
    surveys.flatMap(({ models }) => models),
    ({ name, digest }) => `${name} ${digest}`,
  )
  const models = [...copies.values()]
    .map((same) => ({ ...same[0], servers: same.flatMap(({ servers }) => servers) }))
    .sort((a, b) => a.name.localeCompare(b.name, 'en'))
  const withMissing = (roles: ModelRoles): ModelsStatus['defaults'] => ({
    ...roles,
    missing: modelNames(roles).filter((name) => !models.some((model) => model.name === name && !model.cloud)),
  })
  return {
    problem,
    providers: Object.entries(providers).map(([name, { title }]) => ({ name, title })),
    servers: surveys.map(({ status }) => status),
    models,
    remoteHosts: hosts,
    defaults: withMissing(defaultModels),
    tiny: withMissing(tinyModels),
  }
}

function whyUnusable(lab: Lab, surveys: Survey[]): string {
  const faults = surveys.map(({ status }) => `${status.name}: ${status.problem?.replace(/\.$/, '')}.`)
  const { localOllama } = readServerList(lab.folder)
  const isAbsent = surveys.every(({ status }) => status.origin === 'listed' || status.problem === notRunning)
  if (localOllama && isAbsent && !findOllama()) return [...faults, missingOllama].join(' ')
  return [...faults, `Start a model server, or list another in ${serverListFile(lab.folder)}.`].join(' ')
}

interface Survey {
  status: ServerStatus
  models: ModelStatus[]
}

async function survey(server: Server, signal?: AbortSignal): Promise<Survey> {
  const { name, provider, origin, parallel } = server
  const known = { name, provider, origin, parallel, remote: origin !== 'started' && !isLoopback(name) }
  const ask = <Value>(act: (connection: Connection) => Promise<Value>): Promise<Value> =>
    askServer(server, statusSeconds, signal, act)
  try {
    const version = await ask(providers[provider].version)
    const cloudOff = provider === 'ollama' ? await ask(isCloudOff) : null
    const models: ModelStatus[] = []
    for (const model of await ask(providers[provider].list)) {
      const served = await ask((connection) => traitsOf(providers[provider], connection, model))
      models.push({
        ...model,
        embeds: served?.embeds ?? false,
        longestContext: served?.longestContext ?? null,
        servers: [name],
      })
    }
    return { status: { ...known, version, cloudOff, problem: null }, models }
  } catch (error) {
    return { status: { ...known, version: null, cloudOff: null, problem: describeFault(error) }, models: [] }
  }
}

/** Undefined for a model that its server cannot read, and for a cloud model, since asking would reach out to its host. */
async function traitsOf(
  provider: Provider,
  connection: Connection,
  model: ListedModel,
): Promise<ModelTraits | undefined> {
  try {
    return model.cloud ? undefined : await provider.open(connection, model.name)
  } catch (error) {
    if (error instanceof Refusal) return undefined
    throw error
  }
}
