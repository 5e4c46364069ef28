import { least, max, range } from 'd3'
import type { Table } from '../../../figures/types.ts'
import { dot, unit } from '../../../foundation/vectors.ts'
import type { Database } from '../../../store/database.ts'
import { findPool } from '../../../store/subjects.ts'
import { datasetScopes, usersIn } from '../scores/aggregate.ts'
import type { Results } from '../scores/results.ts'
import { scopeColumns } from '../wording.ts'

const shown = 3
const longest = 600

/** Three personas of the first user in each data set. A pool that conditions share is shown once. */
export function exampleTable(db: Database, results: Results): Table {
  const firsts = datasetScopes(results).map((scope) => usersIn(results, scope)[0])
  const users = [...Map.groupBy(firsts, ({ poolId }) => poolId).values()].map(([first]) => first)
  const isOneCondition = users.every(({ condition }) => condition === users[0].condition)
  return {
    id: 'example-personas',
    title: 'Example personas',
    caption: "Examples of the personas in one user's pool, for each data set",
    columns: [
      ...scopeColumns(users.map((user) => (isOneCondition ? { ...user, condition: '' } : user))),
      { key: 'user', title: 'User' },
      { key: 'persona', title: 'Persona', format: 'count' },
      { key: 'text', title: 'Text' },
    ],
    rows: users.flatMap(({ condition, dataset, user, poolId }) => {
      const { personas } = findPool(db, poolId)!
      return farthestApart(personas.map(({ embedding }) => unit(embedding))).map((persona) => {
        const selection = { condition, dataset, user, persona }
        return { cells: { ...selection, text: excerpt(personas[persona].text) }, selection }
      })
    }),
    notes: [
      `The first user's persona 0, and the two that are least like those before them. A text is cut after ${longest} characters.`,
      ...(results.run.source === 'live' ? ["The personas are model-written, from the user's history."] : []),
    ],
  }
}

function farthestApart(embeddings: Float32Array[]): number[] {
  const chosen: number[] = []
  while (chosen.length < Math.min(shown, embeddings.length)) {
    const open = range(embeddings.length).filter((persona) => !chosen.includes(persona))
    chosen.push(least(open, (persona) => max(chosen, (other) => dot(embeddings[persona], embeddings[other])) ?? 0)!)
  }
  return chosen
}

function excerpt(text: string): string {
  const letters = [...text.trim()]
  return letters.length > longest
    ? `${letters
        .slice(0, longest)
        .join('')
        .replace(/\s+\S{0,30}$/, '')} …`
    : text.trim()
}
