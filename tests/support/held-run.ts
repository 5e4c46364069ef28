import { writeFileSync } from 'node:fs'
import path from 'node:path'
import { useFakeServer } from './fake-lab.ts'
import { fakeModels } from './fake-server.ts'

export const markup = '<img src=x onerror=alert(1)>'

/** A small live spec on a model server that falls silent at the second user, until `release` is called. */
export async function heldRun(folder: string) {
  const reached = Promise.withResolvers<void>()
  const released = Promise.withResolvers<void>()
  const users = new Set<string>()
  const server = await useFakeServer({
    async reply({ text }) {
      for (const [user] of text.matchAll(/\b(ada|bo)(?= likes)/g)) users.add(user)
      if (users.size < 2) return undefined
      reached.resolve()
      await released.promise
      return undefined
    },
  })
  const file = path.join(folder, 'writers.csv')
  const rows = ['ada', 'bo'].flatMap((user) =>
    ['rain', 'trains', 'soup', 'chess'].map(
      (topic) => `${user},Write about ${topic}.,${markup} ${user} likes ${topic}.`,
    ),
  )
  writeFileSync(file, ['user,input,output', ...rows].join('\n'))
  const spec = {
    kind: 'duels',
    name: 'Held run',
    data: { file },
    methods: ['naive', 'knockout'],
    rounds: 2,
    models: { generator: fakeModels.generator, embedder: fakeModels.embedder },
    personas: { count: 4 },
  }
  return { spec, server, held: reached.promise, release: released.resolve }
}
