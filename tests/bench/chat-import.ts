import { execFileSync } from 'node:child_process'
import { appendFileSync, mkdtempSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { range } from 'd3'
import { chatGptConversation } from '../assistant/chat-exports.ts'

/** The preview of a large ChatGPT export, in a process whose heap could not hold a quarter of it. */
export function chatImport(): Record<string, number> {
  const folder = mkdtempSync(path.join(tmpdir(), 'persona-lab-chat-import-'))
  const file = path.join(folder, 'conversations.json')
  try {
    const messages = range(20).map((turn) => 'A line of a “made-up” message.\n'.repeat(turn % 2 ? 70 : 5))
    for (const index of range(20_000)) {
      const conversation = chatGptConversation(`Conversation ${index}`, 1.7e9 + index, messages)
      appendFileSync(file, (index === 0 ? '[' : ',') + JSON.stringify(conversation))
    }
    appendFileSync(file, ']')
    const script = path.join(import.meta.dirname, 'chat-import.process.ts')
    const printed = execFileSync(process.execPath, ['--max-old-space-size=128', script, file], { encoding: 'utf8' })
    return { fileMegabytes: statSync(file).size / 2 ** 20, ...JSON.parse(printed) }
  } finally {
    rmSync(folder, { recursive: true })
  }
}
