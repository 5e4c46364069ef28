import { z } from 'zod'
import { readServerList, serverListFile, serverListSchema, writeServerList } from '../models/server-list.ts'
import { remoteHosts } from '../models/status.ts'
import type { Lab } from '../store/lab.ts'
import { nothing, route } from './route.ts'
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
  return {
    'models.status': route(nothing, () => machineStatus(lab, lab.closing)),
    'models.remoteHosts': route(nothing, () => remoteHosts(lab)),
    'models.setup': route(setupRequest, jobs.start),
    'models.jobs': route(nothing, jobs.list),
    'models.cancel': route(z.object({ id: z.string() }), ({ id }) => jobs.cancel(id)),
    'models.servers': route(nothing, servers),
    'models.saveServers': route(serverListSchema, (list) => {
      writeServerList(lab.folder, list)
      return servers()
    }),
  }
}
