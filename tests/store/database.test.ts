import path from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { openDatabase, prepareDatabase } from '../../src-main/store/database.ts'
import { migrations } from '../../src-main/store/migrations/index.ts'
import { scratchFolder } from '../support/scratch.ts'

function databaseWithARow() {
  const db = openDatabase(path.join(scratchFolder(), 'lab.db'))
  db.prepare("INSERT INTO pools VALUES ('pool', 'owner', '[]', NULL)").run()
  return db
}

test('a migration first backs the database up', () => {
  const db = databaseWithARow()
  prepareDatabase(db, [...migrations, 'DELETE FROM pools'])
  const backup = new Sqlite(`${db.name}.format-${migrations.length}.backup`)
  expect(db.prepare('SELECT id FROM pools').all()).toEqual([])
  expect(backup.prepare('SELECT id FROM pools').all()).toEqual([{ id: 'pool' }])
  expect(backup.pragma('user_version', { simple: true })).toBe(migrations.length)
})

test('a migration that fails changes nothing', () => {
  const db = databaseWithARow()
  expect(() => prepareDatabase(db, [...migrations, 'DELETE FROM pools; SELECT * FROM nowhere'])).toThrow('nowhere')
  expect(db.prepare('SELECT id FROM pools').all()).toEqual([{ id: 'pool' }])
  expect(db.pragma('user_version', { simple: true })).toBe(migrations.length)
})

test('a newer database is refused by name', () => {
  const db = databaseWithARow()
  db.pragma('user_version = 999')
  expect(() => openDatabase(db.name)).toThrow(/lab\.db has format 999, from a newer Persona Lab/)
})
