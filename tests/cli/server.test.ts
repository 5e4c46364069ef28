import { mkdirSync, writeFileSync } from 'node:fs'
import { request } from 'node:http'
import path from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test, vi } from 'vitest'
import { z } from 'zod'
import { dispatcher } from '../../src-main/api/dispatch.ts'
import { route } from '../../src-main/foundation/route.ts'
import { startServer } from '../../src-main/cli/server.ts'
import { InputError } from '../../src-main/foundation/errors.ts'
import { scratchFolder } from '../support/scratch.ts'

async function serve() {
  const folder = scratchFolder()
  mkdirSync(path.join(folder, 'page'))
  writeFileSync(path.join(folder, 'page', 'index.html'), '<title>page</title>')
  writeFileSync(path.join(folder, 'beside.txt'), 'private')
  vi.stubEnv('PERSONA_LAB_RENDERER', path.join(folder, 'page'))
  const secret = vi.fn<() => number>(() => 42)
  const leave = ({ passphrase }: { passphrase: string }) => {
    if (passphrase !== 'right') throw new InputError('Wrong passphrase.')
  }
  const routes = {
    secret: route(z.unknown(), secret),
    'participant.leave': route(z.object({ passphrase: z.string() }), leave, 'participant'),
  }
  const server = await startServer(dispatcher(routes), 0)
  onTestFinished(server.close)
  const { hostname, port, hash } = new URL(server.url)
  const token = hash.slice('#token='.length)

  // Node's own client, because fetch neither sends a chosen Host nor leaves ".." in a path.
  const ask = (target: string, headers: Record<string, string> = {}, body = '{}') =>
    new Promise<{ status?: number; policy: unknown; body: string }>((resolve, reject) => {
      const method = target.startsWith('/api/') ? 'POST' : 'GET'
      const sent = { authorization: `Bearer ${token}`, ...headers }
      request({ hostname, port, path: target, method, headers: sent, agent: false }, async (response) =>
        resolve({
          status: response.statusCode,
          policy: response.headers['content-security-policy'],
          body: await text(response),
        }),
      )
        .on('error', reject)
        .end(method === 'POST' ? body : undefined)
    })
  const call = async (name: string, as: string, input = {}) =>
    JSON.parse((await ask(`/api/${name}`, { authorization: `Bearer ${as}` }, JSON.stringify(input))).body)
  return { hostname, port, token, secret, ask, call }
}

test('the token opens routes on loopback, also through a tunnel with another port', async () => {
  const { hostname, ask } = await serve()
  expect(hostname).toBe('127.0.0.1')
  const tunnelled = await ask('/api/secret', { host: 'localhost:9000', origin: 'http://localhost:9000' })
  expect(JSON.parse(tunnelled.body)).toEqual({ ok: true, value: 42 })
})

test.each<[string, Record<string, string>, number]>([
  ['no token', { authorization: '' }, 401],
  ['a wrong token', { authorization: 'Bearer guess' }, 401],
  ['the token of a tab that has none', { authorization: 'Bearer null' }, 401],
  ['a foreign Origin', { origin: 'https://lab.example' }, 403],
  ['an opaque Origin', { origin: 'null' }, 403],
  ['the Origin of another local server', { origin: 'http://127.0.0.1:1' }, 403],
  ['a foreign Host', { host: 'lab.example' }, 403],
  ['a Host that only starts like loopback', { host: '127.0.0.1.lab.example' }, 403],
  ['a body past the limit', { 'content-length': '9000000' }, 413],
  ['a body of unstated length', { 'transfer-encoding': 'chunked' }, 411],
])('a request with %s is refused before any route runs', async (_, headers, status) => {
  const { ask, secret } = await serve()
  expect((await ask('/api/secret', headers)).status).toBe(status)
  expect(secret).not.toHaveBeenCalled()
})

test('broken JSON is refused, and the server goes on', async () => {
  const { ask } = await serve()
  expect((await ask('/api/secret', {}, '{"a":')).status).toBe(400)
  expect((await ask('/api/secret')).status).toBe(200)
})

test('the page may run its own scripts only, and no file beside it is served', async () => {
  const { ask } = await serve()
  const page = await ask('/')
  expect(page.body).toBe('<title>page</title>')
  expect(page.policy).toContain("default-src 'none'; script-src 'self';")
  expect((await ask('/', { host: 'lab.example' })).status).toBe(403)
  for (const target of ['/../beside.txt', '/%2e%2e/beside.txt']) expect((await ask(target)).status).toBe(404)
})

test('while a participant has the tab no token opens a researcher’s route, until the passphrase is given', async () => {
  const { call, token, secret } = await serve()
  const participant = (await call('host.admitParticipant', token)).token
  expect(participant).not.toBe(token)
  for (const holder of [participant, token])
    for (const name of ['secret', 'host.admitParticipant'])
      expect(await call(name, holder)).toMatchObject({ fault: { kind: 'forbidden' } })
  expect(await call('participant.leave', participant, { passphrase: 'wrong' })).not.toHaveProperty('token')
  expect(secret).not.toHaveBeenCalled()

  expect(await call('participant.leave', participant, { passphrase: 'right' })).toMatchObject({ ok: true, token })
  expect(await call('secret', token)).toEqual({ ok: true, value: 42 })
  expect((await call('participant.leave', participant, { passphrase: 'right' })).ok).toBe(false)
})

test('a port in use is named, with the way out', async () => {
  const { port } = await serve()
  await expect(startServer(dispatcher({}), Number(port))).rejects.toThrow(new RegExp(`Port ${port} .*--port`))
})
