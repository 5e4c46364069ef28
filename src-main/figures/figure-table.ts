import type { Figure, Table } from './types.ts'

/** The numbers that a figure draws. */
export function figureTable(figure: Figure): Table {
  const { id, title, caption, xLabel, yLabel } = figure
  const table = (titles: Record<string, string>, rows: Table['rows']): Table => ({
    id,
    title,
    columns: Object.entries(titles).map(([key, title]) => ({ key, title })),
    rows,
    notes: [caption],
  })
  switch (figure.kind) {
    case 'lines':
      return table(
        { series: 'Series', x: xLabel, y: yLabel },
        figure.points.map(({ series, x, selection, ...y }) => ({ cells: { series, x, y }, selection })),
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
