import { Table2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { counted, slug } from '../../../src-main/figures/format.ts'
import { call, useRoute } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Dialog } from '../../components/Dialog.tsx'
import { Select } from '../../components/fields.tsx'
import { notify, reportFailure } from '../../components/notices.tsx'
import { Loaded } from '../../components/states.tsx'
import { pickSavePath } from '../../host.ts'
import type { ListedRun } from './run-list.ts'

type Named = Pick<ListedRun, 'id' | 'name'>
type Format = keyof typeof formats

const formats = {
  csv: { label: 'CSV', hint: 'For spreadsheets. A text that would run as a formula gets an apostrophe in front.' },
  jsonl: { label: 'JSON Lines', hint: 'For scripts and trainers. Every text is exact.' },
  parquet: { label: 'Parquet', hint: 'For pandas, R and Hugging Face datasets. It is exact, typed and the smallest.' },
}

export function ExportTable({ run }: { run: Named }): ReactNode {
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      <Button icon={Table2} onClick={() => setOpen(true)}>
        Export table…
      </Button>
      {isOpen && <TableDialog run={run} onClose={() => setOpen(false)} />}
    </>
  )
}

function TableDialog({ run, onClose }: { run: Named; onClose: () => void }): ReactNode {
  const query = useRoute('runs.tables', { id: run.id })
  const [chosen, choose] = useState<string>()
  const [format, setFormat] = useState<Format>('csv')
  const table = query.data?.find(({ name }) => name === chosen) ?? query.data?.[0]
  function submit(): void {
    if (!table) return
    onClose()
    exportTable(run, table.name, format).catch(reportFailure)
  }
  return (
    <Dialog
      title="Export a table"
      onClose={onClose}
      onSubmit={submit}
      actions={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={!table}>
            Export
          </Button>
        </>
      }
    >
      <Loaded query={query}>
        {(tables) => (
          <Select
            autoFocus
            label="Table"
            hint={table!.description}
            options={tables.map(({ name }) => name)}
            value={table!.name}
            onChange={choose}
          />
        )}
      </Loaded>
      <Select
        label="Format"
        hint={formats[format].hint}
        options={Object.entries(formats).map(([value, { label }]) => ({ value: value as Format, label }))}
        value={format}
        onChange={setFormat}
      />
    </Dialog>
  )
}

async function exportTable({ id, name }: Named, table: string, format: Format): Promise<void> {
  const path = await pickSavePath(`${slug(name)}-${table}.${format}`)
  if (!path) return
  const { rows, warnings } = await call('runs.exportTable', { id, table, path })
  notify(`Exported ${counted(rows, 'row')} to ${path}`)
  for (const warning of warnings) notify(warning, 'warning')
}
