import { messageOf } from '../foundation/errors.ts'
import { tellParent } from '../runs/child.ts'
import { openLab } from '../store/lab.ts'
import { dispatcher, type RouteResult, type Audience } from './dispatch.ts'
import { createRoutes } from './routes.ts'

export type ToEngine = { type: 'call'; id: number; name: string; input: unknown; audience: Audience }

export type FromEngine =
  { type: 'ready' } | { type: 'refused'; message: string } | { type: 'answer'; id: number; answer: RouteResult }

const tell = tellParent<FromEngine>

function start(folder: string): void {
  const lab = openLab(folder)
  const dispatch = dispatcher(createRoutes(lab), lab.file)
  process.on('message', async ({ id, name, input, audience }: ToEngine) =>
    tell({ type: 'answer', id, answer: await dispatch(name, input, audience) }),
  )
  // The channel closes when the shell quits, and also when it is killed.
  process.on('disconnect', () => void lab.close().then(() => process.exit()))
  // Ctrl-C reaches the whole process group. The shell decides when the engine stops.
  process.on('SIGINT', () => {})
  tell({ type: 'ready' })
}

try {
  // The shell may have gone while this module was loading.
  if (process.connected) start(process.argv[2])
} catch (error) {
  tell({ type: 'refused', message: messageOf(error) })
  process.exitCode = 1
}
