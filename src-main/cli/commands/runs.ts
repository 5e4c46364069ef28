import type { Command } from 'commander'
import { terminalTable } from '../../reports/formats/terminal.ts'
import { listedRuns } from '../../runs/registry.ts'
import { labAction } from '../command.ts'

export function runsCommand(program: Command): void {
  labAction(program.command('runs').description("list the lab's runs, newest first"), ({ lab }) => {
    const runs = listedRuns(lab)
    const titles = {
      run: 'Run',
      name: 'Name',
      kind: 'Kind',
      source: 'Results',
      status: 'Status',
      created: 'Created (UTC)',
    }
    const table = {
      id: 'runs',
      title: 'Runs',
      columns: Object.entries(titles).map(([key, title]) => ({ key, title })),
      rows: runs.map(({ progress, createdAt, ...cells }) => ({
        cells: {
          ...cells,
          status: progress ? `${cells.status}, ${Math.floor((100 * progress.done) / progress.total)}%` : cells.status,
          created: createdAt.slice(0, 16).replace('T', ' '),
        },
      })),
      notes: runs.flatMap(({ run, cause }) => (cause ? [`${run}: ${cause}`] : [])),
    }
    return {
      json: runs,
      text: runs.length > 0 ? terminalTable(table) : 'No runs yet. Start one with "persona-lab run SPEC".',
    }
  })
}
