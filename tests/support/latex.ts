import { execFileSync } from 'node:child_process'
import path from 'node:path'

/** Compiles a document, and returns the lines of its log that tell of a box, float or label gone wrong. */
export function latexFaults(file: string) {
  const log = execFileSync('pdflatex', ['-halt-on-error', '-interaction=nonstopmode', path.basename(file)], {
    cwd: path.dirname(file),
    encoding: 'utf8',
    stdio: 'pipe',
  })
  if (!log.includes('Output written on')) throw new Error(log)
  return log.split('\n').filter((line) => /Overfull|Float too large|multiply defined|Missing character/.test(line))
}
