import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { download } from '../../src-main/models/setup/download.ts'
import { sourceOf } from '../../src-main/models/setup/obtain.ts'
import { scratchFolder } from '../support/scratch.ts'

const content = Buffer.from('0123456789'.repeat(10))

/** Sends at most 40 bytes of a range a time. */
async function fileServer({ honoursRanges = true } = {}) {
  const starts: number[] = []
  const server = createServer((request, response) => {
    const start = Number(/\d+/.exec(request.headers.range ?? '0'))
    starts.push(start)
    if (honoursRanges) response.writeHead(start ? 206 : 200).end(content.subarray(start, start + 40))
    else response.end(content)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/weights`
  const remote = { url, bytes: 100, sha256: createHash('sha256').update(content).digest('hex'), headers: {} }
  return { remote, starts, file: path.join(scratchFolder(), 'weights') }
}

test('a download continues from an earlier one, and after each break', async () => {
  const { remote, starts, file } = await fileServer()
  writeFileSync(file, content.subarray(0, 15))
  const seen: number[] = []
  await download(remote, file, (bytes) => seen.push(bytes))
  expect(readFileSync(file)).toEqual(content)
  expect(starts).toEqual([15, 55, 95])
  expect(seen.at(-1)).toBe(100)
})

test('a server that ignores the range makes it start over', async () => {
  const { remote, file } = await fileServer({ honoursRanges: false })
  writeFileSync(file, content.subarray(0, 15))
  await download(remote, file, () => {})
  expect(readFileSync(file)).toEqual(content)
})

test('a download with the wrong checksum is deleted', async () => {
  const { remote, file } = await fileServer()
  writeFileSync(file, 'damaged')
  await expect(download(remote, file, () => {})).rejects.toThrow(/damaged/)
  expect(existsSync(file)).toBe(false)
})

test.each([
  ['qwen3.5:4b', { name: 'qwen3.5:4b' }],
  ['someone/model:latest', { name: 'someone/model:latest' }],
  ['hf.co/owner/Model-GGUF', { name: 'hf.co/owner/Model-GGUF' }],
  ['SmolLM2-135M:latest', { name: 'smollm2-135m', repository: 'HuggingFaceTB/SmolLM2-135M-Instruct' }],
  ['huggingfacetb/smollm2-360m-instruct', { name: 'smollm2-360m', repository: 'HuggingFaceTB/SmolLM2-360M-Instruct' }],
  ['https://huggingface.co/owner/My-Model/', { name: 'my-model', repository: 'owner/My-Model' }],
])('the name %s says where the model comes from', (request, source) => {
  expect(sourceOf(request)).toEqual(source)
})

test.each(['', 'two words', '../up', 'owner/..', 'big:cloud'])('the name "%s" is refused', (request) => {
  expect(() => sourceOf(request)).toThrow(/no model name|cloud model/)
})
