import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { onTestFinished } from 'vitest'
import { openLab } from '../../src-main/store/lab.ts'

/** An empty folder, removed when the test ends. */
export function scratchFolder() {
  const folder = mkdtempSync(path.join(tmpdir(), 'persona-lab-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

export function scratchLab() {
  const lab = openLab(scratchFolder())
  onTestFinished(() => lab.close())
  return lab
}
