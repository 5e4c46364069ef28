import type { FileQuestion } from '../src-main/desktop/bridge.ts'
import { call, RouteError } from './api.ts'
import { askText, askToConfirm } from './components/questions.tsx'
import { bridge, useParticipantOfTab, send } from './transport.ts'

export const isDesktop: boolean = bridge !== undefined

const pathHint = 'A path on the machine that runs "persona-lab serve".'

/** A path that the engine can read, or null if the user declines. */
export async function pickFile(question: FileQuestion): Promise<string | null> {
  if (bridge) return bridge.pickFile(question)
  const typed = await askText({ title: question.title, label: 'Path', hint: pathHint, action: 'Open' })
  return typed && (await call('paths.resolve', { typed })).path
}

/** A path for the engine to write to, or null if the user declines. */
export async function pickSavePath(name: string): Promise<string | null> {
  if (bridge) return bridge.pickSavePath(name)
  const typed = await askText({ title: 'Save as', label: 'Path', hint: pathHint, initial: name, action: 'Save' })
  if (!typed) return null
  const { path, exists } = await call('paths.resolve', { typed })
  const replace = { title: 'Replace this file?', body: `${path} already exists.`, action: 'Replace', danger: true }
  return !exists || (await askToConfirm(replace)) ? path : null
}

/** Saves what the page made, through a dialog or as a download. False if the user declines. */
export async function saveFile(name: string, content: string | Blob): Promise<boolean> {
  const blob = new Blob([content], { type: 'application/octet-stream' })
  if (bridge) return bridge.saveFile(name, new Uint8Array(await blob.arrayBuffer()))
  const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(blob), download: name })
  link.click()
  URL.revokeObjectURL(link.href)
  return true
}

/** Null in a browser, which hides the paths of dropped files. */
export function pathOfDropped(file: File): string | null {
  return bridge?.pathOf(file) || null
}

/** Shows `#/participant` alone, with participant routes only, until a call of `participant.leave` succeeds. */
export async function enterParticipantMode(): Promise<void> {
  if (bridge) return bridge.admitParticipant()
  useParticipantOfTab.setState({ own: undefined })
  const answer = await send('host.admitParticipant', {})
  if (!answer.ok) throw new RouteError(answer.fault)
}
