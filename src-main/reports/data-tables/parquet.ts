import { ByteWriter, ParquetWriter, schemaFromColumnData, type ColumnSource } from 'hyparquet-writer'
import type { Cell, TableFormat } from './table.ts'

const types = { text: 'STRING', integer: 'INT64', number: 'DOUBLE', boolean: 'BOOLEAN' } as const

/** Each batch is one row group. */
export const parquet: TableFormat = {
  batchSize: 1 << 22,
  *encode(headings, batches) {
    const columnsOf = (rows: Cell[][]): ColumnSource[] =>
      headings.map(({ name, type }, at) => ({
        name,
        type: types[type],
        nullable: true,
        data: rows.map((row) => (type === 'integer' && row[at] !== null ? BigInt(row[at]) : row[at])),
      }))
    const writer = new ByteWriter()
    function written(): Uint8Array {
      const bytes = writer.getBytes().slice()
      writer.index = 0
      return bytes
    }
    // Statistics would keep two texts of each column and group in memory until the end.
    const schema = schemaFromColumnData({ columnData: columnsOf([]) })
    const file = new ParquetWriter({ writer, schema, statistics: false })
    for (const rows of batches) {
      file.write({ columnData: columnsOf(rows), rowGroupSize: rows.length })
      yield written()
    }
    file.finish()
    yield written()
  },
}
