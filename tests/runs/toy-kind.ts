// A whole kind of experiment in one file: it asks a model each question, and counts the words of each reply.
import { z } from 'zod'
import { hashOf } from '../../src-main/foundation/hash.ts'
import { route } from '../../src-main/foundation/route.ts'
import { integer } from '../../src-main/reports/data-tables/table.ts'
import type { Kind } from '../../src-main/runs/kind.ts'
import { workloadOf } from '../../src-main/runs/workload.ts'
import type { Database } from '../../src-main/store/database.ts'
import { readRunDocument, removeRunDocument, saveRunDocument } from '../../src-main/store/runs.ts'

const spec = z.strictObject({
  kind: z.literal('toy'),
  model: z.string(),
  questions: z.array(z.string()),
  contextTokens: z.int().default(2048),
})

/** Null for a reply that failed. */
const wordsOf = (db: Database, run: string) => (readRunDocument(db, run, 'words') ?? []) as (number | null)[]

export const toy = {
  name: 'toy',
  spec,
  prepare: async ({ model, questions }) => ({
    source: 'live',
    models: [model],
    prompts: {},
    revision: 1,
    data: [{ name: 'questions', format: 'list', hash: hashOf(questions), users: questions.length, skipped: [] }],
    departures: [],
    warnings: [],
    workload: async () => workloadOf([{ purpose: 'reply', model, calls: questions.length, prompt: 10, reply: 5 }]),
    checkJudge: async () => null,
    async execute({ db, gateway, runId }) {
      const call = { owner: 'toy', purpose: 'reply', model, seed: 1, temperature: 0, maxTokens: 20 }
      const replies = await Promise.all(
        questions.map((content) => gateway.generate({ ...call, messages: [{ role: 'user', content }] })),
      )
      const words = replies.map((reply) => (reply.status === 'ok' ? reply.value.text.split(' ').length : null))
      saveRunDocument(db, runId, 'words', words)
    },
  }),
  report(db, run) {
    const tidy = wordsOf(db, run.id).map((words) => ({ words }))
    const rows = tidy.map((cells) => ({ cells }))
    const table = { id: 'words', title: 'Words', columns: [{ key: 'words', title: 'Words' }], rows, notes: [] }
    return { title: run.name, provenance: 'Live.', warnings: [], tables: [table], figures: [], tidy, manifest: {} }
  },
  summary: (db, run) => ({ words: wordsOf(db, run.id), warnings: [] }),
  dataTables: [
    {
      name: 'replies',
      description: 'One row for each question.',
      read: (db, run) => ({
        columns: [integer('words', (words: number | null) => words)],
        parts: [() => wordsOf(db, run.id)],
      }),
    },
  ],
  failures: {
    exist: (db, run) => wordsOf(db, run).includes(null),
    drop: (db, run) => removeRunDocument(db, run, 'words'),
  },
  routes: ({ db }) => ({ 'toy.words': route(z.object({ run: z.string() }), ({ run }) => wordsOf(db, run)) }),
  commands: (program, { labAction }) => labAction(program.command('toy'), () => ({ json: {}, text: '' })),
} satisfies Kind<z.output<typeof spec>>
