import { createElement } from 'react'
import { counted, slug } from '../../../src-main/figures/format.ts'
import { call, queryClient } from '../../api.ts'
import { notify } from '../../components/notices.tsx'
import { askText, askToConfirm } from '../../components/questions.tsx'
import { navigate } from '../../frame/hash-location.ts'
import { pickFile, pickSavePath } from '../../host.ts'
import { DeleteChoice } from './DeleteChoice.tsx'
import type { ListedRun } from './run-list.ts'

type Named = Pick<ListedRun, 'id' | 'name'>

const refresh = (): Promise<void> => queryClient.invalidateQueries()

export async function importRun(): Promise<void> {
  const path = await pickFile({ title: 'Import a run', extensions: ['plrun'] })
  if (!path) return
  const run = await call('runs.import', { path })
  await refresh()
  navigate(`/runs/${run.id}`)
}

export async function exportRun({ id, name }: Named, withCalls = false): Promise<void> {
  const path = await pickSavePath(`${slug(name)}.plrun`)
  if (!path) return
  await call('runs.export', { id, path, withCalls })
  notify(`Exported to ${path}`)
}

export async function renameRun({ id, name: initial }: Named): Promise<void> {
  const name = await askText({ title: 'Rename run', label: 'Name', initial, action: 'Rename' })
  if (!name) return
  await call('runs.rename', { id, name })
  await refresh()
}

export async function duplicateRun({ id }: Named): Promise<void> {
  const copy = await call('runs.duplicate', { id })
  await refresh()
  notify(`“${copy.name}” is ready to start, in Runs.`)
}

export async function cancelRun({ id, name }: Named): Promise<void> {
  const body = 'It stops and leaves the queue. The results so far stay.'
  if (!(await askToConfirm({ title: `Cancel “${name}”?`, body, action: 'Cancel run', danger: true }))) return
  await call('runs.cancel', { id })
  await refresh()
}

export async function deleteRun({ id, name }: Named): Promise<void> {
  let withCalls = false
  const body = createElement(DeleteChoice, { onWithCalls: (chosen) => (withCalls = chosen) })
  if (!(await askToConfirm({ title: `Delete “${name}”?`, body, action: 'Delete run', danger: true }))) return
  const { calls, freedBytes } = await call('runs.delete', { id, withCalls })
  if (withCalls) notify(`Deleted ${counted(calls, 'stored call')}, which freed ${(freedBytes / 1e6).toFixed(1)} MB.`)
  if (location.hash.startsWith(`#/runs/${id}`)) navigate('/runs', { replace: true })
  await queryClient.invalidateQueries({ queryKey: ['runs.list'] })
}
