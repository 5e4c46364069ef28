import { Command } from 'cmdk'
import { FileChartLine } from 'lucide-react'
import type { ReactNode } from 'react'
import { Dialog } from '../components/Dialog.tsx'
import { screens } from '../screens.tsx'
import { useRuns } from '../screens/runs/run-list.ts'
import { navigate } from './hash-location.ts'

/** Finds a screen or a run by name. */
export function GoTo({ onClose }: { onClose: () => void }): ReactNode {
  const runs = useRuns().data ?? []
  const places = [
    ...screens,
    ...runs.map(({ id, name }) => ({ path: `/runs/${id}`, title: name, icon: FileChartLine })),
  ]
  return (
    <Dialog title="Go to" onClose={onClose}>
      <Command className="go-to stack" label="Screen or run">
        <Command.Input className="control" placeholder="Screen or run" />
        <Command.List>
          <Command.Empty className="muted">Nothing has that name.</Command.Empty>
          {places.map(({ path, title, icon: Icon }) => (
            <Command.Item
              key={path}
              className="menu-item"
              value={`${title} ${path}`}
              onSelect={() => {
                onClose()
                navigate(path)
              }}
            >
              <Icon /> <span className="truncate">{title}</span>
            </Command.Item>
          ))}
        </Command.List>
      </Command>
    </Dialog>
  )
}
