import { readFile } from 'node:fs/promises'
import path from 'node:path'
import { z } from 'zod'
import { InputError } from '../../foundation/errors.ts'
import type { Snapshot } from './hub.ts'

/** What Ollama needs, beyond a snapshot's files, to make a working model of them. */
export interface Recipe {
  /** JSON files to send in place of the snapshot's own. */
  replaced: Record<string, unknown>
  settings: { template?: string; system?: string; parameters?: { stop: string[] } }
  quantize?: string
}

const jsonObject = z.record(z.string(), z.unknown())

// Without a template, Ollama hands the model the bare prompt. Each format is told by a token in the model's own template.
const chatFormats = [
  {
    marker: '<|im_start|>',
    template:
      '{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n',
    stop: ['<|im_start|>', '<|im_end|>'],
  },
  {
    marker: '<|start_header_id|>',
    template:
      '{{ range .Messages }}<|start_header_id|>{{ .Role }}<|end_header_id|>\n\n{{ .Content }}<|eot_id|>{{ end }}<|start_header_id|>assistant<|end_header_id|>\n\n',
    stop: ['<|start_header_id|>', '<|eot_id|>'],
  },
]

export async function recipeFor(snapshot: Snapshot): Promise<Recipe> {
  const read = async (file: string): Promise<string | undefined> =>
    snapshot.files.includes(file) ? readFile(path.join(snapshot.folder, file), 'utf8') : undefined
  const readObject = async (file: string) => jsonObject.parse(JSON.parse((await read(file)) ?? '{}'))

  const modules = await read('modules.json')
  if (modules) {
    // The converter cannot open a file in a subfolder, so the pooling settings move into the root config.
    const flattened = z
      .array(jsonObject)
      .parse(JSON.parse(modules))
      .map((module) => (module.path === '1_Pooling' ? { ...module, path: '.' } : module))
    const config = { ...(await readObject('config.json')), ...(await readObject('1_Pooling/config.json')) }
    return { replaced: { 'modules.json': flattened, 'config.json': config }, settings: {} }
  }

  const jinja = (await read('chat_template.jinja')) ?? String((await readObject('tokenizer_config.json')).chat_template)
  const format = chatFormats.find(({ marker }) => jinja.includes(marker))
  if (!format) {
    throw new InputError(
      `"${snapshot.repository}" has no ChatML or Llama 3 chat template. Choose an instruction-tuned model that has one, or a model from Ollama's library.`,
    )
  }
  // The system message that the model's own template supplies when a conversation has none.
  const system = /<\|im_start\|>system(?:\n|\\n)([^<{'"]+)<\|im_end\|>/.exec(jinja)?.[1]
  return {
    replaced: {},
    settings: { template: format.template, system, parameters: { stop: format.stop } },
    quantize: 'q8_0',
  }
}
