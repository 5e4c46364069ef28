import type { Report } from '../../src-main/figures/types.ts'

/** The rows that a click would not open. */
export function rowsWithNothingBehind({ tables }: Pick<Report, 'tables'>) {
  return tables.flatMap(({ id, rows }) =>
    rows.flatMap(({ selection, exhibits }, at) => (selection || exhibits?.length ? [] : [`${id}, row ${at + 1}`])),
  )
}
