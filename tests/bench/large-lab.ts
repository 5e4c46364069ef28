import { execFile } from 'node:child_process'
import path from 'node:path'
import { promisify } from 'node:util'

/**
 * Stores a large run in a lab's folder, and gives its id. Another process does that, because collecting what it leaves
 * behind would block this one for a second at a time, in the midst of what it measures.
 */
export async function makeLargeLab(folder: string, users: number) {
  const script = path.join(import.meta.dirname, 'large-lab.process.ts')
  return (await promisify(execFile)(process.execPath, [script, folder, String(users)])).stdout.trim()
}
