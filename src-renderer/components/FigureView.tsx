import { Download, Table2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { compactTable, figureTable } from '../../src-main/figures/figure-table.ts'
import { slug } from '../../src-main/figures/format.ts'
import { standaloneFigure } from '../../src-main/figures/standalone.ts'
import type { Figure, Selection } from '../../src-main/figures/types.ts'
import { figureWithWarnings } from '../../src-main/figures/captions.ts'
import { useListed } from '../frame/address.ts'
import { saveFile } from '../host.ts'
import { Button } from './Button.tsx'
import { Card } from './Card.tsx'
import { FigureCanvas } from './FigureCanvas.tsx'
import { Menu } from './Menu.tsx'
import { TableGrid, tableExports } from './TableView.tsx'
import { useWarnings } from './Warnings.tsx'

interface FigureProps {
  figure: Figure
  /** Makes each mark that has a selection open it. */
  onSelect?: (selection: Selection) => void
  actions?: ReactNode
}

export function FigureView({ figure, onSelect, actions }: FigureProps): ReactNode {
  const [asTable, setAsTable] = useListed('numbers', figure.id)
  const table = figureTable(figure)
  const name = slug(figure.id, 150)
  const warnings = useWarnings()
  const svg = (): string => toSvg(figureWithWarnings(figure, warnings))
  const exports = [
    { label: 'Save as SVG', onSelect: () => saveFile(`${name}.svg`, svg()) },
    {
      label: 'Save as PDF',
      async onSelect() {
        const { toPdf } = await import('./figure-pdf.ts')
        await saveFile(`${name}.pdf`, await toPdf(figureWithWarnings(figure, warnings)))
      },
    },
    { label: 'Save as PNG', onSelect: async () => saveFile(`${name}.png`, await toPng(svg())) },
    ...tableExports(table, warnings, compactTable(figure)),
  ]
  return (
    <Card
      title={figure.title}
      flush
      actions={
        <>
          {actions}
          <Button
            variant="ghost"
            icon={Table2}
            className="figure-toggle"
            aria-label={`Show the numbers of ${figure.title}`}
            aria-pressed={asTable}
            onClick={() => setAsTable(!asTable)}
          />
          <Menu label={`Export ${figure.title}`} icon={Download} items={exports} />
        </>
      }
    >
      {asTable ? (
        <div className="figure-numbers">
          <TableGrid table={table} onSelect={onSelect} />
        </div>
      ) : (
        <FigureCanvas figure={figure} onSelect={onSelect} />
      )}
      <p className="result-notes muted small">
        {figure.caption} {figure.subject}
      </p>
    </Card>
  )
}

function toSvg(figure: Figure): string {
  return new XMLSerializer().serializeToString(standaloneFigure(figure, document).svg)
}

/** At 600 dots an inch, where the image has 96. */
async function toPng(svg: string): Promise<Blob> {
  const image = new Image()
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`
  await image.decode()
  const canvas = new OffscreenCanvas(image.width * 6.25, image.height * 6.25)
  canvas.getContext('2d')!.drawImage(image, 0, 0, canvas.width, canvas.height)
  return canvas.convertToBlob()
}
