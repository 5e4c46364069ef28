import { readdirSync, readFileSync } from 'node:fs'

/** The processes that carry this mark in their environment, as `TEST_MARK`. */
export function processesMarked(mark: string) {
  const environment = (pid: string) => {
    try {
      return readFileSync(`/proc/${pid}/environ`, 'utf8')
    } catch {
      return 'ended'
    }
  }
  return readdirSync('/proc')
    .filter((pid) => /^\d+$/.test(pid) && environment(pid).includes(`TEST_MARK=${mark}\0`))
    .map(Number)
}

/** Killing one process can end the next before its own turn comes. */
export function killAll(pids: number[]) {
  for (const pid of pids) {
    try {
      process.kill(pid, 'SIGKILL')
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error
    }
  }
}
