import { Download } from 'lucide-react'
import type { ReactNode } from 'react'
import { call, useRoute } from '../../api.ts'
import { Callout } from '../../components/Callout.tsx'
import { Card } from '../../components/Card.tsx'
import { Facts } from '../../components/Facts.tsx'
import { Menu } from '../../components/Menu.tsx'
import { Loaded } from '../../components/states.tsx'
import { saveFile } from '../../host.ts'
import type { Study } from './study.ts'

const formats = [
  ['html', 'One HTML page'],
  ['markdown', 'Markdown'],
] as const

export function DataSheet({ study: { id } }: { study: Study }): ReactNode {
  const exports = formats.map(([format, label]) => ({
    label,
    async onSelect() {
      const [{ name, content }] = await call('studies.exportSheet', { study: id, format })
      await saveFile(name, content)
    },
  }))
  return (
    <Loaded query={useRoute('studies.sheet', { study: id })}>
      {({ provenance, warnings, tables }) => (
        <div className="people-narrow studies-sheet">
          <div className="studies-job">
            <p className="muted">For an ethics board. {provenance}</p>
            <Menu label="Export data sheet" icon={Download} showLabel items={exports} />
          </div>
          {warnings.map((warning) => (
            <Callout key={warning} tone="warning">
              {warning}
            </Callout>
          ))}
          {tables.map(({ title, rows }) => (
            <Card key={title} title={title}>
              <Facts
                facts={Object.fromEntries(
                  rows.map(({ cells }) => [
                    cells.name,
                    <span key="detail" className="prose">
                      {String(cells.detail)}
                    </span>,
                  ]),
                )}
              />
            </Card>
          ))}
        </div>
      )}
    </Loaded>
  )
}
