import { once } from 'node:events'
import { createServer } from 'node:http'
import { onTestFinished } from 'vitest'
import { listenOnOwnPort } from './ports.ts'

type Files = Record<string, Buffer | object | string>
export type Tensors = Record<string, { shape: number[]; values: Float32Array }>

/** Serves repositories as Hugging Face does. `fetched` lists the files that were downloaded. */
export async function startFakeHub(repositories: Record<string, Files>) {
  const bytesOf = (file: Files[string]) =>
    Buffer.isBuffer(file) ? file : Buffer.from(typeof file === 'string' ? file : JSON.stringify(file))
  const fetched: string[] = []
  const server = createServer((request, response) => {
    const [, name, rest] = /^(?:\/api\/models)?\/([^/]+\/[^/]+)(.*)$/.exec(request.url!)!
    const files = repositories[name]
    if (!files) return void response.writeHead(404).end('{}')
    if (rest === '') return void response.end(JSON.stringify({ sha: 'abc123' }))
    if (rest.startsWith('/tree')) {
      const listed = Object.entries(files).map(([path, file]) => ({ path, size: bytesOf(file).length }))
      return void response.end(JSON.stringify(listed))
    }
    const file = rest.replace('/resolve/abc123/', '')
    fetched.push(`${name}/${file}`)
    response.end(bytesOf(files[file]))
  })
  const port = await listenOnOwnPort(server)
  onTestFinished(async () => void (await once(server.close(), 'close')))
  return { env: { HF_ENDPOINT: `http://127.0.0.1:${port}`, HF_TOKEN: '' }, fetched }
}

export function safetensors(tensors: Tensors) {
  let end = 0
  const header = Object.entries(tensors).map(([name, { shape, values }]) => [
    name,
    { dtype: 'F32', shape, data_offsets: [end, (end += values.byteLength)] },
  ])
  const json = Buffer.from(JSON.stringify(Object.fromEntries(header)))
  const length = Buffer.alloc(8)
  length.writeBigUInt64LE(BigInt(json.length))
  return Buffer.concat([length, json, ...Object.values(tensors).map(({ values }) => Buffer.from(values.buffer))])
}

const sizes = {
  vocab_size: 4,
  hidden_size: 32,
  intermediate_size: 32,
  num_hidden_layers: 1,
  num_attention_heads: 8,
  max_position_embeddings: 512,
}

/** Each value of a row is the row's number. */
export function numberedRows(rows: number) {
  return { shape: [rows, 32], values: Float32Array.from({ length: rows * 32 }, (_, at) => at >> 5) }
}

/** A chat model with heads of four rows, and only a few of its tensors. */
export function chatRepository(type = 'llama'): Files {
  return {
    'config.json': { ...sizes, model_type: type, rms_norm_eps: 1e-5, rope_theta: 10_000 },
    'tokenizer.json': {
      added_tokens: [{ id: 3, content: '<|im_end|>', special: true }],
      pre_tokenizer: { type: 'Digits', individual_digits: true },
      model: { vocab: { a: 0, b: 1, ab: 2 }, merges: [['a', 'b']] },
    },
    'tokenizer_config.json': { eos_token: '<|im_end|>', chat_template: '<|im_start|>user' },
    'model.safetensors': safetensors({
      'model.embed_tokens.weight': numberedRows(4),
      'model.layers.0.self_attn.q_proj.weight': numberedRows(8),
      'model.layers.0.self_attn.v_proj.weight': numberedRows(8),
      'model.norm.weight': { shape: [2], values: Float32Array.of(0.1, -3) },
    }),
  }
}

export function embedderRepository(): Files {
  return {
    'config.json': { ...sizes, model_type: 'bert', layer_norm_eps: 1e-12, type_vocab_size: 2 },
    'modules.json': [],
    '1_Pooling/config.json': { pooling_mode_mean_tokens: true },
    'tokenizer.json': { model: { vocab: { '[CLS]': 0, '[SEP]': 1, cat: 2, '##s': 3 } } },
    'model.safetensors': safetensors({ 'embeddings.word_embeddings.weight': numberedRows(4) }),
  }
}
