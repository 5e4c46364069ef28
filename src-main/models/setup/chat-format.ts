import { InputError } from '../../foundation/errors.ts'
import type { Snapshot } from './hub.ts'

/** Without a template, Ollama hands the model the bare prompt. */
interface ChatSettings {
  template?: string
  system?: string
  parameters?: { stop: string[] }
}

const noThought = '<think>\n\n</think>\n'

// Each format is told by the marks in the model's own template.
const chatFormats = [
  {
    // SmolLM3 answers without thinking when its system text says so and each reply opens with an empty thought.
    marks: ['<|im_start|>', '/no_think'],
    template:
      '<|im_start|>system\n{{ if .System }}{{ .System }}\n{{ end }}/no_think<|im_end|>\n' +
      '{{ range .Messages }}{{ if ne .Role "system" }}<|im_start|>{{ .Role }}\n' +
      `{{ if eq .Role "assistant" }}${noThought}{{ end }}{{ .Content }}<|im_end|>\n{{ end }}{{ end }}` +
      `<|im_start|>assistant\n${noThought}`,
    stop: ['<|im_start|>', '<|im_end|>'],
  },
  {
    marks: ['<|im_start|>'],
    template:
      '{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n',
    stop: ['<|im_start|>', '<|im_end|>'],
  },
  {
    marks: ['<|start_header_id|>'],
    template:
      '{{ range .Messages }}<|start_header_id|>{{ .Role }}<|end_header_id|>\n\n{{ .Content }}<|eot_id|>{{ end }}<|start_header_id|>assistant<|end_header_id|>\n\n',
    stop: ['<|start_header_id|>', '<|eot_id|>'],
  },
]

/** What Ollama needs beside the weights. An embedding model needs nothing. */
export async function chatSettingsOf(snapshot: Snapshot): Promise<ChatSettings> {
  if (snapshot.files.includes('modules.json')) return {}
  const jinja =
    (await snapshot.text('chat_template.jinja')) ?? String((await snapshot.json('tokenizer_config.json')).chat_template)
  const format = chatFormats.find(({ marks }) => marks.every((mark) => jinja.includes(mark)))
  if (!format) {
    throw new InputError(
      `"${snapshot.repository}" has no ChatML or Llama 3 chat template. Choose an instruction-tuned model that has one, or a model from Ollama's library.`,
    )
  }
  // The system message that the model's own template supplies when a conversation has none.
  const system = /<\|im_start\|>system(?:\n|\\n)([^<{'"]+)<\|im_end\|>/.exec(jinja)?.[1]
  return { template: format.template, system, parameters: { stop: format.stop } }
}
