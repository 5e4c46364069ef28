import { Ban, Copy, Download, Pause, Pencil, Play, Scale, SlidersHorizontal, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { useAction } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Menu } from '../../components/Menu.tsx'
import { reportFailure } from '../../components/notices.tsx'
import { startFromRun, startRescoring } from '../new-experiment/spec-files.ts'
import { cancelRun, deleteRun, duplicateRun, exportRun, renameRun } from './run-commands.ts'
import { hasStarted, isActive, type ListedRun } from './run-list.ts'

export function RunControls({ run }: { run: ListedRun }): ReactNode {
  const active = isActive(run)
  const toggle = useAction(active ? 'runs.pause' : 'runs.resume')
  const local = run.origin === 'local'
  return (
    <div className="run-controls">
      {local && run.status !== 'finished' && (
        <Button
          icon={active ? Pause : Play}
          busy={toggle.isPending || (active && run.request !== null)}
          onClick={() => toggle.mutate({ id: run.id }, { onError: reportFailure })}
        >
          {active ? 'Pause' : hasStarted(run) ? 'Resume' : 'Start'}
        </Button>
      )}
      <Menu
        label={`Actions for ${run.name}`}
        items={[
          { label: 'Rename…', icon: Pencil, onSelect: () => renameRun(run) },
          { label: 'Duplicate', icon: Copy, disabled: !local, onSelect: () => duplicateRun(run) },
          {
            label: 'Edit as new experiment',
            icon: SlidersHorizontal,
            disabled: run.kind === 'judges',
            onSelect: () => startFromRun(run),
          },
          ...(run.kind === 'likebench' && run.status === 'finished'
            ? [{ label: 'Score with another judge', icon: Scale, onSelect: () => startRescoring(run) }]
            : []),
          { label: 'Export run…', icon: Download, onSelect: () => exportRun(run) },
          { label: 'Export with model calls…', icon: Download, disabled: !local, onSelect: () => exportRun(run, true) },
          ...(active || run.status === 'paused'
            ? [{ label: 'Cancel run…', icon: Ban, onSelect: () => cancelRun(run) }]
            : []),
          { label: 'Delete…', icon: Trash2, danger: true, disabled: active, onSelect: () => deleteRun(run) },
        ]}
      />
    </div>
  )
}
