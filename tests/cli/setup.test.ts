import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { freePort } from '../../src-main/models/ollama/start.ts'
import { cliJson, startCli } from '../support/cli.ts'
import { useFakeServer } from '../support/fake-lab.ts'
import { scratchFolder } from '../support/scratch.ts'

test('with no Ollama and no way to install one, setup and doctor say how to get it', async () => {
  const home = scratchFolder()
  const env = { PERSONA_LAB_HOME: home, PATH: home, OLLAMA_HOST: `:${await freePort()}` }
  const lab = ['--lab', scratchFolder()]
  const setup = await startCli(['setup', ...lab], env).done
  expect(setup).toMatchObject({ status: 1, stderr: expect.stringContaining('https://ollama.com/download') })
  const doctor = await startCli(['doctor', '--json', ...lab], env).done
  expect(doctor.status).toBe(1)
  expect(JSON.parse(doctor.stdout)).toMatchObject({
    ok: false,
    problems: [expect.stringContaining('persona-lab setup')],
  })
  expect(readdirSync(home)).toEqual([])
})

test('setup gets the named models from a running Ollama, after which doctor is content', async () => {
  await useFakeServer({ models: ['chat'] })
  const lab = ['--lab', scratchFolder()]
  expect(await cliJson(['setup', 'chat', 'some-embedder', '--no-backend', ...lab])).toEqual({
    ollama: { version: '0.24.0', how: 'running' },
    models: [
      { name: 'chat', how: 'present' },
      { name: 'some-embedder', how: 'pulled' },
    ],
    backend: null,
  })
  expect(await cliJson(['doctor', ...lab], { PERSONA_LAB_BACKEND: 'wasm' })).toMatchObject({
    ok: true,
    backend: { backend: 'wasm' },
  })
})
