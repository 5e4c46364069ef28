import { startDriver, type Driver, type LookAheadHost } from '../../methods/driver.ts'
import type { QueryHost } from '../../methods/loop.ts'
import { answerJobs } from '../../runs/child.ts'
import type { DriverRequest } from './pooled-driver.ts'

let driver: Driver | undefined

answerJobs(async (request: DriverRequest, host: QueryHost & LookAheadHost) => {
  if (request === 'look ahead') return driver!.lookAhead(host)
  if (request === 'forget') return (driver = undefined)
  if ('play' in request) return driver!.play(request.play, host)
  driver = await startDriver(request.start)
  return driver.ranOn
})
