import { Download } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ReportFile, ReportFormat } from '../../src-main/reports/formats/index.ts'
import type { Report, Selection } from '../../src-main/figures/types.ts'
import { useListed } from '../frame/address.ts'
import { saveFile } from '../host.ts'
import { Button } from './Button.tsx'
import { FigureView } from './FigureView.tsx'
import { Menu } from './Menu.tsx'
import { TableView } from './TableView.tsx'
import { Warned } from './Warnings.tsx'

type SingleFileFormat = Exclude<ReportFormat, 'svg' | 'pdf' | 'terminal'>

interface ReportProps {
  report: Omit<Report, 'tidy'>
  onSelect?: (selection: Selection) => void
  actions?: ReactNode
  /** Has the engine render the whole report. Without it, only single tables and figures export. */
  render?: (format: SingleFileFormat) => Promise<ReportFile>
}

const leadingFigures = 6

const formats: Record<SingleFileFormat, string> = {
  html: 'One HTML page',
  latex: 'LaTeX tables',
  markdown: 'Markdown tables',
  csv: 'Tidy CSV',
  manifest: 'Manifest',
}

export function ReportView({ report, onSelect, actions, render }: ReportProps): ReactNode {
  const [showsAll, showAll] = useListed('figures', 'all')
  const figureCount = showsAll ? Infinity : leadingFigures
  // The paper's figures are shown on request, and so where the request was made.
  const leading = [...report.tables.filter(({ id }) => id === 'published'), ...report.tables.slice(0, 1)]
  const [headline, tables] = [leading, report.tables.filter((table) => !leading.includes(table))].map((some) =>
    some.map((table) => <TableView key={table.id} table={table} onSelect={onSelect} />),
  )
  const exports = Object.entries(formats).map(([format, label]) => ({
    label,
    async onSelect() {
      const { name, content } = await render!(format as SingleFileFormat)
      await saveFile(name, content)
    },
  }))
  return (
    <div className="report">
      <div className="report-heading">
        <p className="muted">{report.provenance}</p>
        {actions}
        {render && <Menu label="Export report" icon={Download} showLabel items={exports} />}
      </div>
      <Warned warnings={report.warnings}>
        {headline}
        {report.figures.slice(0, figureCount).map((figure) => (
          <FigureView key={figure.id} figure={figure} onSelect={onSelect} />
        ))}
        {report.figures.length > figureCount && (
          <Button onClick={() => showAll(true)}>Show all {report.figures.length} figures</Button>
        )}
        {tables}
      </Warned>
      <details>
        <summary>Manifest</summary>
        <pre className="prose report-manifest">{JSON.stringify(report.manifest, null, 2)}</pre>
      </details>
    </div>
  )
}
