import { createReadStream, createWriteStream, statSync } from 'node:fs'
import { Readable, Writable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { createGunzip, createGzip } from 'node:zlib'
import Sqlite from 'better-sqlite3'
import { sum } from 'd3'
import { z } from 'zod'
import { hashData } from '../datasets/fingerprint.ts'
import { InputError, messageOf } from '../foundation/errors.ts'
import type { Work } from '../foundation/progress.ts'
import { saveFile } from '../foundation/save-file.ts'
import { withoutFolders } from '../foundation/spec-paths.ts'
import { openSnapshot, prepareDatabase, type Database } from '../store/database.ts'
import type { Lab } from '../store/lab.ts'
import { migrations } from '../store/migrations/index.ts'
import { copyRun, listPartialImports, removePartialImport } from '../store/partial-imports.ts'
import { countRunRows, isCallTable, rehomed, rowInserter, runRows, type Row } from '../store/run-rows.ts'
import { dropCache, getRun, listRuns, updateRun, type Run } from '../store/runs.ts'
import type { Tally } from './kind.ts'
import { kindOf } from './kinds.ts'
import { lockRun } from './lock.ts'
import { newRunId } from './registry.ts'
import { reportOf, runDocument } from './report.ts'
import { parseSpec } from './spec.ts'

// A run file is gzipped JSON Lines: a header, then one [table, row] a line, with bytes as { base64 }.
const format = 'persona-lab-run'
const header = z.object({
  format: z.literal(format),
  version: z.number().int().positive(),
  withCalls: z.boolean().default(false),
  /** By table. */
  rows: z.record(z.string(), z.int()).optional(),
})
/** A file's header, and how many rows of each table followed it. */
type Contents = z.output<typeof header> & { found: Map<string, number> }
const bytes = z.strictObject({ base64: z.base64() }).transform(({ base64 }) => Buffer.from(base64, 'base64'))
const entry = z.tuple([z.string(), z.record(z.string(), z.union([z.string(), z.number(), z.null(), bytes]))])
const chunkSize = 1 << 18
const mostBytes = 2_000_000_000
const mostLineBytes = 50_000_000

/** With `withCalls` the file also holds the run's stored calls, so that an unfinished run can go on elsewhere. */
export async function exportRun(
  lab: Lab,
  runId: string,
  file: string,
  { withCalls = false, progress, signal }: { withCalls?: boolean } & Partial<Work> = {},
): Promise<void> {
  const run = getRun(lab.db, runId)
  const spec = JSON.stringify(withoutFolders(run.spec))
  const snapshot = openSnapshot(lab.db)
  function* lines(): Generator<string> {
    const rows = countRunRows(snapshot, runId, withCalls)
    yield `${JSON.stringify({ format, version: migrations.length, ...(withCalls && { withCalls }), rows })}\n`
    const onRow = rowCounter('Writing the file', Object.values(rows), progress)
    for (const [table, row] of runRows(snapshot, runId, withCalls)) {
      onRow()
      // Paths, causes and addresses can name this machine's folders and its network.
      const hidden = { runs: { spec, cause: null }, calls: { server: 'imported' } }[table]
      const cells = Object.entries({ ...row, ...hidden })
      const plain = cells.map(([key, value]) => [
        key,
        value instanceof Uint8Array ? { base64: Buffer.from(value).toString('base64') } : value,
      ])
      yield `${JSON.stringify([table, Object.fromEntries(plain)])}\n`
    }
  }
  const source = lines()
  try {
    await saveFile(file, (partial) =>
      pipeline(Readable.from(inChunks(source)), createGzip(), createWriteStream(partial), { signal }),
    )
  } catch (error) {
    throw signal?.aborted ? signal.reason : error
  } finally {
    // A connection cannot close while it is still reading rows.
    source.return(undefined)
    snapshot.close()
  }
}

/** Each piece that is compressed makes a round trip to another thread, which takes longer than a row does. */
function* inChunks(lines: Iterable<string>): Generator<string> {
  let chunk = ''
  for (const line of lines) {
    chunk += line
    if (chunk.length < chunkSize) continue
    yield chunk
    chunk = ''
  }
  yield chunk
}

/** The file is untrusted: it enters the lab only after it has loaded into a scratch database and drawn its report. */
export async function importRun(
  lab: Lab,
  file: string,
  origin: 'imported' | 'sample' = 'imported',
  work: Partial<Work> = {},
): Promise<Run> {
  const { progress, signal } = work
  const identity = `import:${await hashData(file)}`
  const earlier = (): Run | undefined => listRuns(lab.db).find((run) => run.identity === identity)
  if (earlier()) return earlier()!

  const id = newRunId()
  // With no name it is a temporary file, so a large run needs no more memory than a small one.
  const scratch = new Sqlite('')
  try {
    await refuseOversized(file, signal)
    const [bytes, total] = [createReadStream(file), statSync(file).size]
    const loading = pipeline(bytes, createGunzip({ chunkSize }), (chunks) => load(scratch, chunks, id, identity), {
      signal,
    })
    bytes.on('data', () => progress?.({ stage: 'Reading the file', done: bytes.bytesRead, total }))
    const contents = await loading
    progress?.({ stage: 'Checking its results', done: 0, total: 1 })
    vet(scratch, id, origin, contents)
  } catch (error) {
    scratch.close()
    signal?.throwIfAborted()
    throw new InputError(
      `${file} cannot be imported: ${messageOf(error).replace(/\.$/, '')}. It should be a file that "persona-lab export" wrote.`,
    )
  }
  await admit(lab, scratch, getRun(scratch, id), work).finally(() => scratch.close())
  return earlier()!
}

/** The run appears whole or not at all. Its lock tells other processes that the import is still alive. */
async function admit(lab: Lab, scratch: Database, run: Run, { progress, signal }: Partial<Work>): Promise<void> {
  const { db } = lab
  const release = lockRun(lab, run.id)!
  try {
    const onRow = rowCounter('Adding it to the lab', Object.values(countRunRows(scratch, run.id, true)), progress)
    await copyRun(scratch, db, run.id, { onRow, signal })
    db.transaction(() => {
      // Another process may have imported the same file meanwhile.
      if (!listRuns(db).some(({ identity }) => identity === run.identity)) updateRun(db, run.id, run)
    }).immediate()
  } catch (error) {
    throw signal?.aborted ? signal.reason : error
  } finally {
    release()
    await removeAbandonedImports(lab)
  }
}

/** Those that failed, were cancelled, or lost their process. */
async function removeAbandonedImports(lab: Lab): Promise<void> {
  for (const id of listPartialImports(lab.db)) {
    const release = lockRun(lab, id)
    // It may have been completed before its lock came free.
    if (release && listPartialImports(lab.db).includes(id)) await removePartialImport(lab.db, id).finally(release)
    else release?.()
  }
}

function rowCounter(stage: string, counts: number[], progress: Work['progress'] | undefined): () => void {
  const total = sum(counts)
  let done = 0
  return () => void (++done % 1000 === 0 && progress?.({ stage, done: Math.min(done, total), total }))
}

/** Unpacking alone is quick, so this comes before any row is parsed or kept. */
async function refuseOversized(file: string, signal?: AbortSignal): Promise<void> {
  let total = 0
  const count = new Writable({
    write(chunk: Buffer, _, done) {
      total += chunk.length
      done(total > mostBytes ? new Error('it unpacks to more than 2 GB') : null)
    },
  })
  await pipeline(createReadStream(file), createGunzip({ chunkSize }), count, { signal })
}

async function load(scratch: Database, chunks: AsyncIterable<Buffer>, id: string, identity: string): Promise<Contents> {
  const found = new Map<string, number>()
  let opened: { contents: Contents; insert: (table: string, row: Row) => void } | undefined
  for await (const line of linesOf(chunks)) {
    if (opened) {
      const [table, row] = parsed(entry, line, 'a row is malformed')
      if (isCallTable(table) && !opened.contents.withCalls)
        throw new Error('it has calls that its header does not announce')
      found.set(table, (found.get(table) ?? 0) + 1)
      opened.insert(table, { ...rehomed(table, row, id), ...(table === 'runs' && { identity }) })
      continue
    }
    const contents = parsed(header, line, 'it does not start as a run file')
    if (contents.version > migrations.length)
      throw new Error(
        `it has format ${contents.version}, from a newer Persona Lab, and this one reads up to ${migrations.length}`,
      )
    prepareDatabase(scratch, migrations.slice(0, contents.version))
    opened = { contents: { ...contents, found }, insert: rowInserter(scratch) }
    scratch.exec('BEGIN')
  }
  if (!opened) throw new Error('it is empty')
  scratch.exec('COMMIT')
  prepareDatabase(scratch)
  return opened.contents
}

function parsed<Value>(schema: z.ZodType<Value>, line: string, fault: string): Value {
  const result = schema.safeParse(JSON.parse(line))
  if (!result.success) throw new Error(fault)
  return result.data
}

async function* linesOf(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  const decoder = new TextDecoder()
  let open = ''
  for await (const chunk of chunks) {
    const lines = decoder.decode(chunk, { stream: true }).split('\n')
    lines[0] = open + lines[0]
    open = lines.pop()!
    if (open.length > mostLineBytes) throw new Error('it has a row over 50 MB')
    yield* lines
  }
  if (open) yield open
}

function vet(scratch: Database, id: string, origin: Run['origin'], { withCalls, rows, found }: Contents): void {
  const [run] = listRuns(scratch)
  if (!run) throw new Error('it holds no run')
  const spec = parseSpec(run.spec, 'its spec')
  if (spec.kind !== run.kind) throw new Error('its spec is of another kind than its results')
  const kind = kindOf(run)
  if (!rows && !kind.tallies) throw new Error('its header lacks the row counts')
  const tallies = Object.entries(rows ?? {}).map(([table, count]): Tally => [
    `rows of "${table}"`,
    found.get(table) ?? 0,
    count,
  ])
  if (!rows && run.status === 'finished') tallies.push(...kind.tallies!(scratch, run, spec))
  const wrong = tallies.find(([, has, expected]) => has !== expected)
  if (wrong)
    throw new Error(`it is incomplete or was altered: it has ${wrong[1]} ${wrong[0]}, and should have ${wrong[2]}`)
  dropCache(scratch, id)
  const status = run.status === 'finished' ? 'finished' : 'paused'
  // An unfinished run that brings its calls has moved here, and goes on as one of this lab's own.
  updateRun(scratch, id, {
    origin: withCalls && status === 'paused' ? 'local' : origin,
    // Resuming it must not run whatever file a path in it names.
    spec: withoutFolders(run.spec),
    status,
    request: null,
    progress: null,
  })
  reportOf(scratch, getRun(scratch, id))
  runDocument(scratch, getRun(scratch, id))
}
