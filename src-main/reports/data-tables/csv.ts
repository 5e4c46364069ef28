import { stringify } from 'csv-stringify/sync'
import { looksLikeFormula } from '../../figures/csv.ts'
import { counted } from '../../figures/format.ts'
import type { TableFormat } from './table.ts'

/**
 * No CSV is both safe in a spreadsheet and exact in pandas, since quotes do not stop a formula. So this one is safe, and
 * can be made exact: every text that starts with an apostrophe in the file has had one added.
 */
export const csv: TableFormat = {
  batchSize: 1 << 16,
  *encode(headings, batches, warn) {
    let guarded = 0
    function guard(text: string): string {
      if (!looksLikeFormula(text) && !text.startsWith("'")) return text
      guarded++
      return `'${text}`
    }
    const options = { quoted_string: true, cast: { string: guard, boolean: String } }
    // Without the mark, Excel reads the file in the machine's own code page.
    yield stringify([headings.map(({ name }) => name)], { ...options, bom: true })
    for (const rows of batches) yield stringify(rows, options)
    if (guarded === 0) return
    warn(
      `An apostrophe was put before ${counted(guarded, 'text')}, so that no spreadsheet runs one as a formula. Remove one leading apostrophe wherever there is one, or export to .jsonl or .parquet, which change no text.`,
    )
  },
}
