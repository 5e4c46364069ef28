import { execFile } from 'node:child_process'
import { mkdtemp, open, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { promisify } from 'node:util'

const gigabyte = 1024 ** 3
const passage = 'We measure how a “small” change to the sampler moves the estimate, and report intervals. '.repeat(11)

/** Samples 40 users from a generated 1 GB LaMP-5 file, in a process of its own so that the peak is the reader's. */
export async function memory(): Promise<Record<string, number | string>> {
  const folder = await mkdtemp(path.join(tmpdir(), 'persona-lab-'))
  try {
    const questions = path.join(folder, 'dev_questions.json')
    const { rows, bytes } = await writeQuestions(questions)
    const golds = Array.from({ length: rows }, (_, row) => ({ id: `question-number-${row}`, output: `Title ${row}` }))
    await writeFile(path.join(folder, 'dev_outputs.json'), JSON.stringify({ task: 'LaMP_5', golds }))
    const start = performance.now()
    const script = path.join(import.meta.dirname, 'memory.process.ts')
    const { stdout } = await promisify(execFile)(process.execPath, [script, questions])
    const { sampled, users, peakKilobytes } = JSON.parse(stdout)
    if (sampled !== 40 || users !== rows) throw new Error(`Sampled ${sampled} of ${users} users; ${rows} were written.`)
    return {
      fileMB: Math.round(bytes / 1024 ** 2),
      users,
      sampled,
      peakMB: Math.round(peakKilobytes / 1024),
      seconds: Math.round((performance.now() - start) / 100) / 10,
    }
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

/** One line, as LaMP publishes it. Profiles have 50 to 110 entries, and every hundredth has 1,100. */
async function writeQuestions(file: string): Promise<{ rows: number; bytes: number }> {
  await using handle = await open(file, 'w')
  let rows = 0
  let bytes = 0
  for (; bytes < gigabyte; rows++) {
    const profile = Array.from({ length: rows % 100 === 0 ? 1100 : 50 + (rows % 61) }, (_, entry) => ({
      id: String(entry),
      title: `Paper ${entry} of author ${rows}, on sampling`,
      abstract: `${rows}.${entry} ${passage}`,
    }))
    const input = `Generate a title for the following abstract of a paper: ${passage}`
    const row = JSON.stringify({ id: `question-number-${rows}`, input, profile })
    bytes += (await handle.write((rows === 0 ? '[' : ',') + row)).bytesWritten
  }
  await handle.write(']')
  return { rows, bytes }
}
