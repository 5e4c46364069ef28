import { readdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { GGMLQuantizationType, gguf } from '@huggingface/gguf'
import { range } from 'd3'
import { expect, test } from 'vitest'
import { encodings } from '../../src-main/models/setup/gguf/encodings.ts'
import { cliJson, startCli } from '../support/cli.ts'
import { chatRepository, embedderRepository, startFakeHub } from '../support/fake-hub.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { scratchFolder } from '../support/scratch.ts'

/** An empty Ollama 0.34.2, which converts nothing and refuses typical_p. */
async function currentOllama(repositories: Parameters<typeof startFakeHub>[0]) {
  const blobs: Buffer[] = []
  const created: Record<string, unknown>[] = []
  const refusal = (error: string) => ({ status: 400, json: { error } })
  const server = await useFakeServer({
    version: '0.34.2',
    models: [],
    intercept(route, body) {
      if (route.startsWith('/api/blobs/')) return blobs.push(body) ? { status: 201, json: {} } : undefined
      if (route === '/api/create') {
        if (body.quantize || blobs.at(-1)?.toString('latin1', 0, 4) !== 'GGUF') return refusal('only GGUF is supported')
        created.push(body)
      }
      return body.options && 'typical_p' in body.options ? refusal('typical_p is not supported') : undefined
    },
  })
  const hub = await startFakeHub(repositories)
  const home = scratchFolder()
  const [lab, env] = [['--lab', scratchFolder()], { ...hub.env, PERSONA_LAB_HOME: home }]
  return { server, hub, blobs, created, home, lab, env }
}

async function read(bytes: Buffer) {
  const file = path.join(scratchFolder(), 'model.gguf')
  writeFileSync(file, bytes)
  const { metadata, tensorInfos, tensorDataOffset } = await gguf(file, { allowLocalFile: true })
  const tensor = (name: string) => {
    const info = tensorInfos.find((each) => each.name === name)!
    return { ...info, bytes: bytes.subarray(Number(tensorDataOffset + info.offset)) }
  }
  return { metadata, tensor }
}

/** Of a normal half-precision number, or zero. */
function half(bytes: Buffer, at: number) {
  const bits = bytes.readUInt16LE(at)
  return (bits & 0x7fff) === 0
    ? 0
    : (bits >> 15 ? -1 : 1) * 2 ** (((bits >> 10) & 31) - 15) * (1 + (bits & 1023) / 1024)
}

test.each([
  ['llama', [0, 2, 1, 3, 4, 6, 5, 7]],
  ['smollm3', [0, 2, 1, 3, 4, 6, 5, 7]],
  ['qwen2', [0, 1, 2, 3, 4, 5, 6, 7]],
])('another reader finds the weights of a converted %s model, with query rows in the order %j', async (type, order) => {
  const { blobs, created, home, lab, env } = await currentOllama({ 'owner/chat': chatRepository(type) })
  await cliJson(['setup', 'owner/chat', '--no-backend', ...lab], env)
  const { metadata, tensor } = await read(blobs[0])
  expect(metadata).toMatchObject({
    'general.architecture': type,
    [`${type}.attention.head_count`]: 8,
    [`${type}.rope.freq_base`]: 10_000,
    'tokenizer.ggml.tokens': ['a', 'b', 'ab', '<|im_end|>'],
    'tokenizer.ggml.merges': ['a b'],
    'tokenizer.ggml.eos_token_id': 3,
  })
  const rowsOf = ({ bytes }: { bytes: Buffer }) =>
    range(8).map((row) => Math.round(half(bytes, 34 * row) * bytes.readInt8(34 * row + 2)))
  expect(tensor('blk.0.attn_q.weight')).toMatchObject({ dtype: GGMLQuantizationType.Q8_0, shape: [32n, 8n] })
  expect(rowsOf(tensor('blk.0.attn_q.weight'))).toEqual(order)
  expect(rowsOf(tensor('blk.0.attn_v.weight'))).toEqual(range(8))
  expect(tensor('output_norm.weight').bytes.readFloatLE(4)).toBe(-3)
  expect(created).toMatchObject([{ model: 'chat', template: expect.stringContaining('<|im_start|>assistant') }])
  expect(readdirSync(path.join(home, 'downloads'))).toEqual([])
})

test('four bits keep each value within a step of itself, and the largest exactly', () => {
  const values = Float32Array.from({ length: 32 }, (_, at) => (at === 20 ? -4 : 3 * Math.sin(at)))
  const bytes = Buffer.from(encodings.q4_0.encode(values))
  const decoded = range(32).map((at) => half(bytes, 0) * (((bytes[2 + (at % 16)] >> (at < 16 ? 0 : 4)) & 15) - 8))
  expect(decoded[20]).toBe(-4)
  for (const [at, value] of values.entries()) expect(Math.abs(decoded[at] - value)).toBeLessThanOrEqual(0.25)
})

test("the publisher's GGUF is taken as it is, and no weights are downloaded beside it", async () => {
  const published = Buffer.from('GGUF of the publisher')
  const { blobs, hub, lab, env } = await currentOllama({
    'owner/chat': chatRepository(),
    'owner/chat-GGUF': { 'chat-f16.gguf': 'too large', 'chat-q8_0.gguf': published },
  })
  await cliJson(['setup', 'owner/chat', '--no-backend', ...lab], env)
  expect(blobs).toEqual([published])
  expect(hub.fetched.filter((file) => /safetensors|gguf$/.test(file))).toEqual(['owner/chat-GGUF/chat-q8_0.gguf'])
})

test('another architecture is refused before its weights are downloaded', async () => {
  const { hub, lab, env } = await currentOllama({ 'owner/chat': chatRepository('mamba') })
  const { status, stdout, stderr } = await startCli(['setup', 'owner/chat', '--no-backend', ...lab], env).done
  expect(status).not.toBe(0)
  expect(stdout + stderr).toContain('its architecture is mamba, not one of llama, smollm3, qwen2, bert')
  expect(hub.fetched).not.toContain('owner/chat/model.safetensors')
})

test('the demo installs its models and runs live on a server that refuses safetensors and typical_p', async () => {
  const { server, blobs, lab, env } = await currentOllama({
    'HuggingFaceTB/SmolLM2-135M-Instruct': chatRepository(),
    'sentence-transformers/all-MiniLM-L6-v2': embedderRepository(),
  })
  const result = await cliJson(['demo', ...lab], env)
  expect(result).toMatchObject({ status: 'finished', source: 'live', modelCalls: { live: server.requests.length } })
  expect((await read(blobs[1])).metadata).toMatchObject({
    'bert.pooling_type': 1,
    'tokenizer.ggml.tokens': ['[CLS]', '[SEP]', '▁cat', 's'],
  })
})
