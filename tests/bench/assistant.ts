import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { promisify } from 'node:util'
import { median, range } from 'd3'
import { tinyModels } from '../../src-main/models/catalog.ts'
import { requestJson, requestLines, type Connection } from '../../src-main/models/http.ts'
import { ollama as provider } from '../../src-main/models/providers/ollama.ts'
import { withPersona } from '../../src-main/studies/assistant/replies.ts'
import { startCli } from '../support/cli.ts'
import { startTestOllama } from '../support/ollama.ts'
import { ask, passphrase, startEngine } from '../support/studies.ts'

const requests = [
  'How do I keep basil alive on a north-facing windowsill?',
  'What should I check before buying a used bicycle?',
  'Explain why bread goes stale faster in the fridge.',
  'Suggest a way to learn the names of the constellations.',
  'Why does my laptop get slow when the disk is nearly full?',
]
const pairs = 50
const sampling = { seed: 1, temperature: 0, maxTokens: 3 }

/**
 * The time to the first word from the `assistant` command, against the very same prompt sent to Ollama. The two take
 * turns. Before each, the server reads either the persona alone, as for a new request, or the whole prompt, which leaves
 * the model the least to do. PERSONA_LAB_PYTHON names a Python that has `openai`, which then holds a conversation.
 */
export async function assistant(): Promise<Record<string, number | string>> {
  // With a second slot, one side could find the other's prompt in the cache.
  const slots = process.env.OLLAMA_NUM_PARALLEL
  process.env.OLLAMA_NUM_PARALLEL = '1'
  const ollama = await startTestOllama()
  const folder = mkdtempSync(path.join(tmpdir(), 'persona-lab-assistant-'))
  let cli: ReturnType<typeof startCli> | undefined
  try {
    const persona = await teach(folder)
    cli = startCli(['assistant', '--lab', folder, '--json'], { PERSONA_LAB_PASSPHRASE: passphrase })
    const { url, key } = JSON.parse((await once(cli.child.stdout, 'data'))[0])
    const served = await provider.open(ollama, tinyModels.generator)
    const user = (content: string) => [{ role: 'user' as const, content }]
    const direct = (content: string) => {
      const request = { ...sampling, contextTokens: 4096, messages: withPersona(persona, user(content)), onText() {} }
      return firstWord(ollama, '/api/chat', served.generate(request).body)
    }
    const ours = (content: string) =>
      firstWord({ url, apiKey: key }, '/chat/completions', {
        ...{ model: 'personal', messages: user(content), stream: true, stream_options: { include_usage: true } },
        ...{ seed: sampling.seed, temperature: sampling.temperature, max_tokens: sampling.maxTokens },
      })

    const figures: Record<string, number | string> = {}
    for (const kind of ['new', 'cached']) {
      const times = { direct: [] as number[], ours: [] as number[] }
      for (const turn of range(-2, pairs)) {
        const request = requests[(turn + 2) % requests.length]
        const counts = new Set<string>()
        for (const side of turn % 2 ? (['direct', 'ours'] as const) : (['ours', 'direct'] as const)) {
          await direct(kind === 'new' ? 'Hi.' : request)
          const { milliseconds, promptTokens } = await { direct, ours }[side](request)
          if (turn >= 0) times[side].push(milliseconds)
          counts.add(promptTokens)
        }
        if (counts.size > 1) throw new Error('The two sides did not send the same prompt.')
      }
      figures[`${kind}DirectMilliseconds`] = median(times.direct)!
      figures[`${kind}AssistantMilliseconds`] = median(times.ours)!
      figures[`${kind}Ratio`] = median(times.ours, (time, turn) => time / times.direct[turn])!
    }
    // Ollama's grammar lets this reply end only after 2,000 characters, and its one slot is busy until it is stopped.
    const response_format = {
      type: 'json_schema',
      json_schema: { schema: { type: 'string', minLength: 2000, maxLength: 2000 } },
    }
    const endless = { model: 'personal', messages: user(requests[0]), stream: true, response_format }
    for await (const _ of requestLines({ url, apiKey: key }, '/chat/completions', endless)) break
    figures.directAfterHangUpMilliseconds = (await direct(requests[1])).milliseconds
    const loaded = (await requestJson(ollama, '/api/ps')) as { models: { name: string }[] }
    if (!loaded.models.some(({ name }) => name.startsWith(tinyModels.embedder)))
      throw new Error('The embedder was not loaded.')
    return { ...figures, ...(await converseInPython(url, key)) }
  } finally {
    cli?.child.kill()
    await cli?.done
    await ollama.stop()
    if (slots === undefined) delete process.env.OLLAMA_NUM_PARALLEL
    else process.env.OLLAMA_NUM_PARALLEL = slots
    rmSync(folder, { recursive: true })
  }
}

/** Returns the persona that the assistant then answers with. It keeps requests, as that is the most that it does. */
async function teach(folder: string): Promise<string> {
  const { lab, call } = startEngine(folder)
  try {
    const models = { generator: tinyModels.generator, embedder: tinyModels.embedder }
    await call('personal.create', { passphrase, models, method: 'knockout', replyTokens: 8, lookAhead: false })
    await ask(call, 'What is rain?', 2)
    await call('assistant.configure', { changes: { keepsRequests: true } })
    return (await call('assistant.taste')).persona
  } finally {
    await lab.close()
  }
}

async function firstWord(connection: Connection, route: string, body: object) {
  const start = performance.now()
  let [milliseconds, all] = [0, '']
  for await (const line of requestLines(connection, route, body)) {
    if (/"content":"[^"]/.test(line)) milliseconds ||= performance.now() - start
    all += line
  }
  if (!milliseconds) throw new Error(`No word came: ${all}`)
  return { milliseconds, promptTokens: /"prompt_(?:tokens|eval_count)":(\d+)/.exec(all)![1] }
}

async function converseInPython(url: string, key: string) {
  const python = process.env.PERSONA_LAB_PYTHON
  if (!python) return { python: 'not measured: set PERSONA_LAB_PYTHON to a Python that has openai' }
  const env = { ...process.env, OPENAI_BASE_URL: url, OPENAI_API_KEY: key }
  const { stdout } = await promisify(execFile)(python, [path.join(import.meta.dirname, 'assistant-client.py')], { env })
  return JSON.parse(stdout)
}
