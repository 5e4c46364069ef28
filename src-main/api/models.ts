import { z } from 'zod'
import { validate } from '../datasets/validate.ts'
import { fieldError } from '../foundation/field-errors.ts'
import {
  endpointAddress,
  isListed,
  readServerList,
  serverEntry,
  serverListFile,
  serverListSchema,
  writeServerList,
  type ServerList,
} from '../models/server-list.ts'
import { isLoopback } from '../models/hosts.ts'
import { remoteHosts } from '../models/status.ts'
import type { Lab } from '../store/lab.ts'
import { nothing, route } from '../foundation/route.ts'
import { setupJobs } from './setup-jobs.ts'
import { machineStatus } from './setup.ts'

const setupRequest = z.strictObject({
  models: z.array(z.string()).max(100).optional(),
  tiny: z.boolean().optional(),
  backend: z.boolean().default(true),
})

export function modelRoutes(lab: Lab) {
  const jobs = setupJobs(lab)
  const servers = () => ({ file: serverListFile(lab.folder), ...readServerList(lab.folder) })
  /** Changes the list as it stands now, since the caller's copy may be older. */
  function change(changes: (list: ServerList) => Partial<ServerList>) {
    const list = readServerList(lab.folder)
    writeServerList(lab.folder, validate(serverListSchema, { ...list, ...changes(list) }, 'The server list'))
    return servers()
  }
  return {
    'models.status': route(nothing, () => lab.start(({ signal }) => machineStatus(lab, signal)).result),
    'models.remoteHosts': route(z.object({ forStudies: z.boolean().optional() }), (scope) => remoteHosts(lab, scope)),
    'models.setup': route(setupRequest, jobs.start),
    'models.jobs': route(nothing, jobs.list),
    'models.cancel': route(z.object({ id: z.string() }), ({ id }) => jobs.cancel(id)),
    'models.servers': route(nothing, servers),
    'models.useLocalOllama': route(z.strictObject({ localOllama: z.boolean() }), (setting) => change(() => setting)),
    'models.addServer': route(serverEntry, (added) =>
      change((list) => {
        if (list.servers.some(({ url }) => url === added.url))
          throw fieldError('url', `${added.url} is listed already.`)
        return { servers: [...list.servers, added] }
      }),
    ),
    'models.removeServer': route(serverEntry.pick({ url: true }), (removed) =>
      change((list) => ({ servers: list.servers.filter(({ url }) => url !== removed.url) })),
    ),
    /** Null for this machine, and for what is no address yet. */
    'models.endpointHost': route(z.strictObject({ address: z.string() }), ({ address }) => {
      const url = endpointAddress.safeParse(address).data
      if (!url || isLoopback(url)) return null
      return { host: new URL(url).host, isListed: isListed(readServerList(lab.folder), url) }
    }),
    'models.allowEndpoint': route(z.strictObject({ url: endpointAddress, allowed: z.boolean() }), ({ url, allowed }) =>
      change(({ endpoints }) => {
        const others = (endpoints ?? []).filter((each) => new URL(each).origin !== new URL(url).origin)
        return { endpoints: allowed ? [...others, url] : others }
      }),
    ),
    /** Replaces the whole list. */
    'models.saveServers': route(serverListSchema, (list) => {
      writeServerList(lab.folder, list)
      return servers()
    }),
  }
}
