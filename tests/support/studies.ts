import { readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { dispatcher, type Audience } from '../../src-main/api/dispatch.ts'
import { studyRoutes } from '../../src-main/api/studies.ts'
import { openLab } from '../../src-main/store/lab.ts'
import { fakeModels } from './fake-server.ts'

export const passphrase = 'correct horse battery'
export const marker = 'Zqmarker7Kx'

export type Call = (name: string, input?: unknown) => Promise<ReturnType<typeof JSON.parse>>
export interface Pair {
  query: number
  round: number
  request: string
  left: string
  right: string
}

export function smallDesign(changes: object = {}) {
  return {
    conditions: ['knockout', 'double-ts'],
    prompts: ['Explain the tides.', 'Suggest a dinner.'],
    testPrompts: ['Explain rainbows.', 'Suggest a walk.'],
    rounds: 2,
    consent: 'You compare replies.',
    models: fakeModels,
    personas: { count: 5 },
    ...changes,
  }
}

/** The engine's routes in this process. `call` returns a route's value, or throws its fault. */
export function startEngine(folder: string) {
  const lab = openLab(folder)
  const dispatch = dispatcher(studyRoutes(lab))
  const as =
    (audience: Audience): Call =>
    async (name, input = {}) => {
      const answer = await dispatch(name, input, audience)
      if (!answer.ok) throw Object.assign(new Error(answer.fault.message), answer.fault)
      return JSON.parse(JSON.stringify(answer.value))
    }
  return { lab, call: as('researcher'), asParticipant: as('participant') }
}

export async function nextView(call: Call) {
  for (;;) {
    const view = await call('participant.view')
    if (view.stage !== 'waiting') return view
  }
}

/** "Personalise for me", once it has stopped writing. */
export async function settled(call: Call) {
  for (;;) {
    const view = await call('personal.view')
    if (view.scene.stage !== 'waiting') return view
  }
}

/** Plays one request of "Personalise for me". By default it takes the shorter reply. */
export async function ask(
  call: Call,
  request: string,
  rounds: number,
  choose = ({ left, right }: Pair): string => (left.length < right.length ? 'left' : 'right'),
) {
  await call('personal.ask', { request, rounds })
  const seen: string[][] = []
  for (;;) {
    const { scene, exchanges } = await settled(call)
    if (scene.stage !== 'pair') return { seen, best: exchanges[0] }
    const { query, round, left, right } = scene
    seen.push([left, right])
    await call('personal.choose', { query, round, choice: choose(scene) })
  }
}

export interface Conduct {
  role?: string
  writing?: string
  answers?: unknown[]
  choose?: (pair: Pair) => string
  /** Walks away after this many choices. */
  choices?: number
}

/** Hands over to one person and plays them through. Returns every view that they were given. */
export async function takePart(call: Call, study: string, conduct: Conduct = {}) {
  const { role, writing = '', answers, choose = () => 'left' } = conduct
  let { choices = Infinity } = conduct
  await call('studies.seat', { study, role })
  await call('participant.consent')
  const views = []
  for (;;) {
    const view = await nextView(call)
    views.push(view)
    if (view.stage === 'writing') await call('participant.write', { text: writing })
    else if (view.stage === 'questions') await call('participant.answer', { answers })
    else if (view.stage === 'pair' && choices-- > 0) {
      await call('participant.choose', {
        query: view.query,
        round: view.round,
        choice: choose(view),
        milliseconds: 1234,
      })
    } else return { code: view.code as string, views, pairs: views.filter(({ stage }) => stage === 'pair') as Pair[] }
  }
}

/** Another process may remove a write-ahead log, or an erased person's folder, while a test looks at it. */
function unlessGone<Value>(read: () => Value, gone: Value) {
  try {
    return read()
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return gone
    throw error
  }
}

export function filesUnder(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name)
    return entry.isDirectory() ? unlessGone(() => filesUnder(file), []) : entry.isFile() ? [file] : []
  })
}

/** The files whose bytes hold the text, in UTF-8, UTF-16 or lower case. */
export function filesHolding(folder: string, text: string) {
  const forms = [text, text.toLowerCase()].flatMap((form) => [Buffer.from(form), Buffer.from(form, 'utf16le')])
  return filesUnder(folder).filter((file) => {
    const bytes = unlessGone(() => readFileSync(file), Buffer.alloc(0))
    return forms.some((form) => bytes.includes(form))
  })
}
