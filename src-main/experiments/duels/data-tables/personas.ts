import { integer, text, type DataTable } from '../../../reports/data-tables/table.ts'
import { byUser, type OfUser } from './users.ts'

export const personasTable: DataTable = {
  name: 'personas',
  description: "One row for each persona in each user's pool.",
  read: (db, run) =>
    byUser<OfUser & { persona: number }>(
      db,
      run,
      (user) => user.subject.pool.personas.map((_, persona) => ({ user, persona })),
      [
        integer('persona', ({ persona }) => persona),
        text('text', ({ user, persona }) => user.subject.pool.personas[persona].text),
      ],
    ),
}
