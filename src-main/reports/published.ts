// A paper's own figures beside a run's. Each kind of experiment lists its paper's, and this is how they are shown.
import { formatCell, type Format } from '../figures/format.ts'
import type { Cell, Selection, Table } from '../figures/types.ts'

export interface PublishedFigure {
  /** Its place in the paper, such as "Table 4" or "§4.4". */
  where: string
  what: string
  /** Of a sweep. */
  condition?: string
  /** As the paper prints it, such as "0.657 to 0.716". */
  paper: string
  /** The run's figure, or its least and greatest. Left out, or with no number, where the run has none. */
  ours?: Cell | (number | null)[]
  format?: Format
  selection?: Selection
}

/** `setUp` says what the paper's figures came from. Rows for which the run has no figure are left out. */
export function publishedTable(paper: string, setUp: string, figures: PublishedFigure[]): Table {
  const rows = figures.flatMap(({ ours, format, selection, ...cells }) => {
    const shown = Array.isArray(ours) ? span(ours, format) : formatCell(ours, format)
    return shown === formatCell(null) ? [] : { cells: { ...cells, ours: shown }, selection }
  })
  return {
    id: 'published',
    title: `Beside the ${paper} paper's figures`,
    caption: `This run beside the figures of the ${paper} paper, which come from other models and prompts`,
    columns: [
      ...(figures.some(({ condition }) => condition) ? [{ key: 'condition', title: 'Condition' }] : []),
      { key: 'what', title: 'Figure' },
      { key: 'ours', title: 'This run' },
      { key: 'paper', title: 'Paper (other models and prompts)' },
      { key: 'where', title: 'Place in the paper' },
    ],
    rows,
    notes: [
      `The paper's figures come from other models and prompts, so compare their pattern and not their size. ${setUp}`,
      'They are quoted from a summary of the paper: check them against the paper before you cite them.',
    ],
  }
}

function span(values: (number | null)[], format: Format): string {
  const sorted = values.filter((value) => value !== null).sort((a, b) => a - b)
  return [...new Set([sorted.at(0), sorted.at(-1)].map((value) => formatCell(value, format)))].join(' to ')
}
