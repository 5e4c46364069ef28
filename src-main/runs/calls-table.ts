import { range } from 'd3'
import { integer, number, text, type Contents, type DataTable } from '../reports/data-tables/table.ts'
import { listCallPlaces, readCallsAt, type StoredCall } from '../store/run-calls.ts'

const callsPerPart = 100

/** Every kind of run has this table. */
export const callsTable: DataTable = {
  name: 'calls',
  description: 'One row for each model call that the run used, with its request and reply.',
  read(db, run): Contents<StoredCall> {
    const places = listCallPlaces(db, run.id)
    return {
      columns: [
        text('key', (call) => call.key),
        text('owner', (call) => call.owner),
        text('purpose', (call) => call.purpose),
        text('kind', (call) => call.kind),
        text('model', (call) => call.model),
        text('digest', (call) => call.digest),
        integer('seed', (call) => call.seed),
        integer('attempt', (call) => call.attempt),
        integer('items', (call) => call.items),
        text('status', (call) => (call.cause === null ? 'ok' : 'failed')),
        text('cause', (call) => call.cause),
        text('detail', (call) => call.detail),
        text('finish', (call) => call.finish),
        integer('promptTokens', (call) => call.promptTokens),
        integer('replyTokens', (call) => call.replyTokens),
        number('ms', (call) => call.milliseconds),
        number('promptMs', (call) => call.promptMilliseconds),
        number('replyMs', (call) => call.replyMilliseconds),
        text('createdAt', (call) => call.createdAt),
        text('request', (call) => call.request),
        text('reply', (call) => call.reply),
      ],
      parts: range(0, places.length, callsPerPart).map(
        (first) => () => readCallsAt(db, places.slice(first, first + callsPerPart)),
      ),
      warnings:
        places.length === 0 && run.liveCalls + run.storedCalls > 0
          ? [
              'This lab does not hold the calls of this run. A run file brings them only if it was exported with its calls.',
            ]
          : [],
    }
  },
}
