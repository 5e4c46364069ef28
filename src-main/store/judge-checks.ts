// A judge check is one document of its run, from which SQLite cuts the part that is needed.
import type { Database } from './database.ts'

/** The document with the number of each row's exhibits in place of them. Undefined if there is none. */
export function readCheckFigures(db: Database, run: string, check: string): unknown {
  const rows = `SELECT json_group_array(json_replace(value, '$.exhibits', json_array_length(value, '$.exhibits')))
    FROM json_each(document, '$.table.rows')`
  return readPart(db, `json_replace(document, '$.table.rows', json((${rows})))`, { run, check })
}

export function readCheckExhibits(db: Database, place: { run: string; check: string; row: number }): unknown {
  return readPart(db, "document -> '$.table.rows' -> CAST(@row AS INTEGER) -> 'exhibits'", place)
}

function readPart(db: Database, part: string, place: object): unknown {
  const query = `SELECT ${part} FROM run_documents WHERE run_id = @run AND name = @check`
  const text = db.prepare<[object], string | null>(query).pluck().get(place)
  return text ? JSON.parse(text) : undefined
}
