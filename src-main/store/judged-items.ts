import type { Database } from './database.ts'

export interface ItemKey {
  runId: string
  judge: string
  file: number
  item: number
}

const ofSet = 'run_id = @runId AND judge = @judge AND file = @file'

export function saveJudgedItem(db: Database, key: ItemKey, result: object, exhibit: object): void {
  db.prepare('INSERT OR IGNORE INTO judged_items VALUES (@runId, @judge, @file, @item, @result, @exhibit)').run({
    ...key,
    result: JSON.stringify(result),
    exhibit: JSON.stringify(exhibit),
  })
}

export function removeJudgedItem(db: Database, key: ItemKey): void {
  db.prepare(`DELETE FROM judged_items WHERE ${ofSet} AND item = @item`).run(key)
}

/** One judge's results on one file, by item. */
export function readItemResults(db: Database, set: Omit<ItemKey, 'item'>): Map<number, unknown> {
  return parsedColumn(db, set, 'result')
}

export function readItemExhibits(db: Database, set: Omit<ItemKey, 'item'>): Map<number, unknown> {
  return parsedColumn(db, set, 'exhibit')
}

function parsedColumn(db: Database, set: Omit<ItemKey, 'item'>, column: 'result' | 'exhibit'): Map<number, unknown> {
  const rows = db.prepare<[object], [number, string]>(
    `SELECT item, ${column} FROM judged_items WHERE ${ofSet} ORDER BY item`,
  )
  return new Map(
    rows
      .raw()
      .all(set)
      .map(([item, text]) => [item, JSON.parse(text)]),
  )
}
