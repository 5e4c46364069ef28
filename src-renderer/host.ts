import type { FileQuestion } from '../src-main/desktop/bridge.ts'
import { RouteError } from './api.ts'
import { askText } from './components/questions.tsx'
import { bridge, send } from './transport.ts'

export const isDesktop: boolean = bridge !== undefined

const pathHint = 'A path on the machine that runs "persona-lab serve".'

/** A path that the engine can read, or null if the user declines. */
export function pickFile(question: FileQuestion): Promise<string | null> {
  return bridge?.pickFile(question) ?? askText({ title: question.title, label: 'Path', hint: pathHint, action: 'Open' })
}

/** A path for the engine to write to, or null if the user declines. */
export function pickSavePath(name: string): Promise<string | null> {
  const question = { title: 'Save as', label: 'Path', hint: pathHint, initial: name, action: 'Save' }
  return bridge?.pickSavePath(name) ?? askText(question)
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
  const answer = await send('host.admitParticipant', {})
  if (!answer.ok) throw new RouteError(answer.fault)
}
