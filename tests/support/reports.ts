import type { Report } from '../../src-main/figures/types.ts'

/** The rows that a click would not open. */
export function rowsWithNothingBehind({ tables }: Pick<Report, 'tables'>) {
  return tables.flatMap(({ id, rows }) =>
    rows.flatMap(({ selection, exhibits, exhibitsAt }, at) =>
      selection || exhibits?.length || exhibitsAt ? [] : [`${id}, row ${at + 1}`],
    ),
  )
}
