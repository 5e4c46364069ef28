import { max } from 'd3'
import { Download } from 'lucide-react'
import { Fragment, type ReactNode } from 'react'
import { tableToCsv } from '../../src-main/figures/csv.ts'
import { cellParts, isEstimate, isNumeric, shownCell, slug } from '../../src-main/figures/format.ts'
import { tableToLatex } from '../../src-main/figures/latex/table.ts'
import type { ExhibitPlace, Selection, Table } from '../../src-main/figures/types.ts'
import { tableWithWarnings } from '../../src-main/figures/captions.ts'
import { useRoute } from '../api.ts'
import { useAddress } from '../frame/address.ts'
import { saveFile } from '../host.ts'
import { Card } from './Card.tsx'
import { Exhibits } from './Exhibits.tsx'
import { Menu, type MenuItem } from './Menu.tsx'
import { Loaded } from './states.tsx'
import { useWarnings } from './Warnings.tsx'
import './results.css'

interface TableProps {
  table: Table
  /** Makes each row that has a selection open it. */
  onSelect?: (selection: Selection) => void
}

export function TableView({ table, onSelect, actions }: TableProps & { actions?: ReactNode }): ReactNode {
  // The row whose exhibits are open, from 1. Its key names the table, since a screen has several.
  const { position, choose } = useAddress()
  const key = `behind.${table.id}`
  const shown = position(key)
  const row = shown === undefined ? undefined : table.rows.at(shown - 1)
  const { exhibits, exhibitsAt } = row ?? {}
  const name = row && cellParts(row.cells[table.columns[nameColumnOf(table)].key]).value
  const panel = { title: `Behind “${name}”`, onClose: () => choose({ [key]: undefined }) }
  const menu = <Menu label={`Export ${table.title}`} icon={Download} items={tableExports(table, useWarnings())} />
  return (
    <Card
      title={table.title}
      flush
      actions={
        <>
          {actions}
          {menu}
        </>
      }
    >
      <TableGrid table={table} onSelect={onSelect} onExhibit={(at) => choose({ [key]: at + 1 }, { push: true })} />
      {table.notes.length > 0 && <p className="result-notes muted small">{table.notes.join(' ')}</p>}
      {exhibits && <Exhibits key={shown} exhibits={exhibits} {...panel} />}
      {exhibitsAt && <StoredExhibits key={shown} place={exhibitsAt} {...panel} />}
    </Card>
  )
}

function StoredExhibits({ place, ...panel }: { place: ExhibitPlace; title: string; onClose(): void }): ReactNode {
  const query = useRoute('results.exhibits', place)
  return <Loaded query={query}>{(exhibits) => <Exhibits exhibits={exhibits} {...panel} />}</Loaded>
}

/** `printed` is the same numbers as they should stand in a paper. */
export function tableExports(table: Table, warnings: string[], printed = table): MenuItem[] {
  return [
    { label: 'Save as CSV', onSelect: () => saveFile(`${slug(table.title, 150)}.csv`, tableToCsv(table, warnings)) },
    {
      label: 'Save as LaTeX',
      onSelect: () => saveFile(`${slug(table.title, 150)}.tex`, tableToLatex(tableWithWarnings(printed, warnings))),
    },
  ]
}

/** The last before the numbers. The columns before it only group the rows. */
function nameColumnOf(table: Table): number {
  return Math.max(0, table.columns.findIndex(({ key }) => isNumeric(table, key)) - 1)
}

interface GridProps extends TableProps {
  onExhibit?: (row: number) => void
}

export function TableGrid({ table, onSelect, onExhibit }: GridProps): ReactNode {
  const columns = table.columns.map((column) => ({
    ...column,
    numeric: isNumeric(table, column.key),
    // Intervals of one width keep the means in line.
    intervalWidth: `${0.9 * (max(table.rows, (row) => shownCell(row, column).interval?.length) ?? 0)}ch`,
  }))
  const nameColumn = nameColumnOf(table)
  return (
    <div className="result-table" role="group" aria-label={table.title} tabIndex={0}>
      <table className="table">
        <thead>
          <tr>
            {columns.map(({ key, title, numeric }) => (
              <th key={key} scope="col" className={numeric ? 'number' : undefined}>
                {title.split(/ (?!†)/).map((word, index) => (
                  <Fragment key={index}>
                    {index > 0 && ' '}
                    <span>{word}</span>
                  </Fragment>
                ))}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {table.rows.map(({ cells, selection, exhibits, exhibitsAt }, row) => {
            const open =
              exhibits?.length || exhibitsAt
                ? onExhibit && (() => onExhibit(row))
                : onSelect && selection && (() => onSelect(selection))
            const repeats = (index: number): boolean =>
              index < nameColumn &&
              columns.slice(0, index + 1).every(({ key }) => cells[key] === table.rows[row - 1]?.cells[key])
            return (
              <tr key={row} className={open && 'result-row'} onClick={open}>
                {columns.map(({ key, numeric, intervalWidth }, index) => {
                  const cell = cells[key]
                  const { value, interval, isBest, star } = shownCell(table.rows[row], columns[index])
                  if (index === nameColumn) {
                    return (
                      <th key={key} scope="row" className={numeric ? 'number' : undefined}>
                        {open ? <button type="button">{value}</button> : value}
                      </th>
                    )
                  }
                  return (
                    <td
                      key={key}
                      className={numeric ? 'number' : undefined}
                      title={isEstimate(cell) ? `n = ${cell.n}` : undefined}
                    >
                      <span className={repeats(index) ? 'visually-hidden' : undefined}>
                        {isBest ? <strong>{value}</strong> : value}
                        {star}
                      </span>{' '}
                      {interval && (
                        <span className="result-interval" style={{ minWidth: intervalWidth }}>
                          {interval}
                        </span>
                      )}
                    </td>
                  )
                })}
              </tr>
            )
          })}
        </tbody>
      </table>
    </div>
  )
}
