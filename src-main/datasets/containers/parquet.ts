import {
  asyncBufferFromFile,
  parquetMetadataAsync,
  parquetReadObjects,
  parquetSchema,
  type FileMetaData,
} from 'hyparquet'
import { compressors } from 'hyparquet-compressors'
import { InputError, messageOf } from '../../foundation/errors.ts'
import { limits, megabytes } from '../../foundation/limits.ts'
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
  const decimals = keepWholeDecimals(metadata)
  let rowStart = 0
  for (const group of metadata.row_groups) {
    const rowEnd = rowStart + Number(group.num_rows)
    const rows = await parquetReadObjects({ file, metadata, compressors, rowStart, rowEnd }).catch(refuse)
    for (const [index, value] of rows.entries()) {
      for (const name of decimals) if (value[name] instanceof Uint8Array) value[name] = signedInteger(value[name])
      const revised = decimals.some((name) => !Number.isSafeInteger(Number(value[name] ?? 0)))
      yield { at: `row ${rowStart + index + 1}`, value, revised }
    }
    rowStart = rowEnd
  }
}

/**
 * Databases export long ids as decimals with no fraction, which the library would round to doubles. Without their
 * annotation they arrive as integers or bytes. Returns the names of those columns.
 */
function keepWholeDecimals(metadata: FileMetaData): string[] {
  const elements = parquetSchema(metadata).children.map(({ element }) => element)
  const whole = elements.filter((element) => element.converted_type === 'DECIMAL' && !element.scale)
  for (const element of whole) {
    element.converted_type = undefined
    element.logical_type = undefined
    // Bytes of no fixed length would be taken for text.
    if (element.type === 'BYTE_ARRAY') element.type = 'FIXED_LEN_BYTE_ARRAY'
  }
  return whole.map(({ name }) => name)
}

function signedInteger(bigEndian: Uint8Array): bigint {
  return BigInt.asIntN(8 * bigEndian.length, BigInt(`0x0${Buffer.from(bigEndian).toString('hex')}`))
}
