import { answerJobs } from '../runs/child.ts'
import { storeFault } from '../store/faults.ts'
import { openLab, type Lab } from '../store/lab.ts'
import { serviceOf, type Caller, type Service } from './service.ts'

export type LibraryRequest = { name: 'open'; input: string } | { name: keyof Service; input: unknown }

let lab: Lab
let service: Service

answerJobs(async (request: LibraryRequest, caller: Caller) => {
  if (request.name === 'open') return void (service = serviceOf((lab = openLab(request.input))))
  try {
    return await service[request.name](request.input as never, caller)
  } catch (error) {
    throw storeFault(error, lab.file) ?? error
  }
})
