import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects } from 'hyparquet'
import { compressors } from 'hyparquet-compressors'
import { InputError, messageOf } from '../../foundation/errors.ts'
import { limits, megabytes } from '../limits.ts'
import type { Entry } from './types.ts'

/** Holds one row group at a time. */
export async function* parquetEntries(path: string): AsyncGenerator<Entry> {
  const refuse = (error: unknown): never => {
    throw new InputError(
      `${path} cannot be read as Parquet (${messageOf(error)}). If it was downloaded, download it again.`,
    )
  }
  const file = await asyncBufferFromFile(path)
  const metadata = await parquetMetadataAsync(file).catch(refuse)
  if (metadata.num_rows > limits.rows)
    throw new InputError(`${path} has more than ${limits.rows} rows. Use a part of it.`)
  if (metadata.row_groups.some((group) => group.total_byte_size > limits.rowGroupBytes)) {
    throw new InputError(
      `${path} has a row group of more than ${megabytes(limits.rowGroupBytes)}. Write it again with a smaller row_group_size.`,
    )
  }
  let rowStart = 0
  for (const group of metadata.row_groups) {
    const rowEnd = rowStart + Number(group.num_rows)
    const rows = await parquetReadObjects({ file, metadata, compressors, rowStart, rowEnd }).catch(refuse)
    for (const [index, value] of rows.entries()) yield { at: `row ${rowStart + index + 1}`, value }
    rowStart = rowEnd
  }
}
