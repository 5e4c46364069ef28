import { group, sort } from 'd3'
import type { Figure, Table } from './types.ts'

/** The numbers that a figure draws, one mark a row. */
export function figureTable(figure: Figure): Table {
  const { id, title, subject, caption, xLabel, yLabel } = figure
  const table = (titles: Record<string, string>, rows: Table['rows']): Table => ({
    id,
    title,
    subject,
    columns: Object.entries(titles).map(([key, title]) => ({ key, title })),
    rows,
    notes: [caption],
  })
  switch (figure.kind) {
    case 'panels':
      return stacked(table({}, []), figure.panels.map(figureTable))
    case 'lines':
      return table(
        { series: 'Series', x: xLabel, y: yLabel },
        figure.points.map(({ series, x, selection, ...y }) => ({ cells: { series, x, y }, selection })),
      )
    case 'boxes':
      return table(
        {
          category: yLabel || 'Group',
          series: 'Series',
          min: 'Least',
          q1: 'Lower quartile',
          median: 'Median',
          q3: 'Upper quartile',
          max: 'Greatest',
          n: 'n',
        },
        figure.boxes.map(({ selection, ...cells }) => ({ cells, selection })),
      )
    case 'heatmap':
      return table(
        { row: 'Row', ...Object.fromEntries(figure.labels.map((label, at) => [`column:${at}`, label])) },
        figure.labels.map((row, index) => ({
          cells: { row, ...Object.fromEntries(figure.values[index].map((value, at) => [`column:${at}`, value])) },
          format: 'decimal',
          selection: figure.selections?.[index],
        })),
      )
    case 'intervals':
      return table(
        {
          ...(figure.points.some((point) => point.category !== point.series) && { category: yLabel || 'Group' }),
          series: 'Series',
          x: xLabel,
        },
        figure.points.map(({ category, series, selection, ...x }) => ({ cells: { category, series, x }, selection })),
      )
    case 'bars':
      return table(
        { category: yLabel || 'Group', series: 'Series', value: xLabel || 'Value' },
        figure.bars.map(({ selection, ...cells }) => ({ cells, selection })),
      )
    case 'scatter':
      return table(
        {
          title: 'Name',
          series: 'Series',
          x: xLabel || 'x',
          y: yLabel || 'y',
          ...(figure.valueLabel && { value: figure.valueLabel }),
        },
        figure.dots.map(({ title, series, x, y, value, selection }) => ({
          cells: { title, series, x, y, value: value ?? null },
          selection,
        })),
      )
  }
}

/** The same numbers for reading: curves take one row for each step, and one column for each series. */
export function compactTable(figure: Figure): Table {
  const long = figureTable(figure)
  if (figure.kind === 'panels') return stacked(long, figure.panels.map(compactTable))
  if (figure.kind !== 'lines') return long
  const series = [...new Set(figure.points.map((point) => point.series))]
  return {
    ...long,
    caption: `${figure.title}: ${figure.yLabel}`,
    columns: [{ key: 'x', title: figure.xLabel }, ...series.map((name) => ({ key: `series:${name}`, title: name }))],
    rows: sort(
      group(figure.points, (point) => point.x),
      ([x]) => x,
    ).map(([x, points]) => ({
      cells: { x, ...Object.fromEntries(points.map((point) => [`series:${point.series}`, point])) },
    })),
  }
}

function stacked(frame: Table, parts: Table[]): Table {
  const columns = new Map(parts.flatMap((part) => part.columns).map((column) => [column.key, column]))
  return {
    ...frame,
    columns: [{ key: 'panel', title: 'Panel' }, ...columns.values()],
    rows: parts.flatMap(({ title, rows }) => rows.map((row) => ({ ...row, cells: { panel: title, ...row.cells } }))),
  }
}
