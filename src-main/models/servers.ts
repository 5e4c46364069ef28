import { InputError, Interruption } from '../foundation/errors.ts'
import type { Lab } from '../store/lab.ts'
import { withDeadline } from './deadline.ts'
import type { Connection } from './http.ts'
import { findOrStartOllama, missingOllama, ownOllama, usersOllamaUrl } from './ollama/local.ts'
import { declaredSlots, ownSlots } from './ollama/start.ts'
import { providers, type ProviderName } from './providers/index.ts'
import { readServerList, serverListFile, type ServerList } from './server-list.ts'

export interface Server {
  /** Its address, but for the one that we start, whose port changes. */
  name: string
  provider: ProviderName
  origin: 'listed' | 'running' | 'started'
  parallel: number
  /** How many prompts it is known to keep in its cache. */
  slots: number
  connect(): Promise<Connection>
}

/** The listed servers in their order, then this machine's Ollama, which is started if need be. */
export async function findServers(lab: Lab, signal?: AbortSignal): Promise<Server[]> {
  const list = readServerList(lab.folder)
  const servers = list.servers.map((entry) => listedServer(entry, lab))
  if (!list.localOllama) return servers
  const usersUrl = usersOllamaUrl(lab)
  if (servers.some(({ name }) => name === usersUrl)) return servers

  const local = await findOrStartOllama(lab, signal)
  const common = { provider: 'ollama', parallel: providers.ollama.parallel } as const
  // A server that the user named stays a candidate while it is down, so that a pause can name it.
  if (local?.url === usersUrl || process.env.OLLAMA_HOST) {
    servers.push({
      ...common,
      name: usersUrl,
      origin: 'running',
      slots: declaredSlots() ?? 1,
      connect: async () => ({ url: usersUrl }),
    })
  }
  if (local && local.url !== usersUrl) {
    const connect = async (): Promise<Connection> => {
      const own = await ownOllama(lab)
      if (!own) throw new Interruption(missingOllama)
      return { url: own.url }
    }
    servers.push({ ...common, name: "Persona Lab's own Ollama", origin: 'started', slots: ownSlots(), connect })
  }
  return servers
}

function listedServer(entry: ServerList['servers'][number], lab: Lab): Server {
  const { url, provider, apiKeyVariable } = entry
  const parallel = entry.parallel ?? providers[provider].parallel
  return {
    name: url,
    provider,
    origin: 'listed',
    parallel,
    slots: parallel,
    async connect() {
      const apiKey = apiKeyVariable && process.env[apiKeyVariable]
      if (apiKeyVariable && !apiKey) {
        throw new InputError(
          `${serverListFile(lab.folder)} takes the key for ${url} from ${apiKeyVariable}. Set that variable.`,
        )
      }
      return { url, apiKey }
    },
  }
}

export async function askServer<Value>(
  server: Server,
  seconds: number,
  signal: AbortSignal | undefined,
  act: (connection: Connection) => Promise<Value>,
): Promise<Value> {
  signal?.throwIfAborted()
  const connection = await server.connect()
  return withDeadline(seconds, signal, (signal) => act({ ...connection, signal }))
}
