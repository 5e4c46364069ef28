import { expect, test, vi } from 'vitest'
import { z } from 'zod'
import { dispatcher } from '../../src-main/api/dispatch.ts'
import { route } from '../../src-main/foundation/route.ts'
import { InputError, Interruption } from '../../src-main/foundation/errors.ts'

const nothing = z.object({})

test('a handler gets parsed input, and never input that its schema refuses', async () => {
  const double = vi.fn<(input: { n: number }) => number>(({ n }) => 2 * n)
  const dispatch = dispatcher({ double: route(z.object({ n: z.number().default(4) }), double) })
  expect(await dispatch('double', {}, 'researcher')).toEqual({ ok: true, value: 8 })
  expect(await dispatch('double', { n: '4' }, 'researcher')).toEqual({
    ok: false,
    fault: {
      kind: 'input',
      message: expect.stringMatching(/^n: .*number/),
      fields: [{ path: 'n', message: 'Expected a number, not "4".' }],
    },
  })
  expect(double).toHaveBeenCalledOnce()
})

test.each([
  [z.string().max(5000), 'x'.repeat(5001), 'This has 5,001 characters. Shorten it to 5,000.'],
  [z.union([z.int(), z.string().max(2)]), 'long', 'This has 4 characters. Shorten it to 2.'],
  [z.string().min(1), '', 'Fill this in.'],
  [z.int().max(30), 31, 'Give 30 or less.'],
  [z.number().min(0.0005), 0, 'Give 0.0005 or more.'],
  [z.number().positive(), 0, 'Give a number above 0.'],
  [z.array(z.int()).max(1), [1, 2], 'Give at most 1, not 2.'],
  [z.int(), 2.5, 'Expected a whole number, not 2.5.'],
  [z.url(), 'no address', 'This value cannot be used here.'],
  [z.string().min(1, 'Name the study'), '', 'Name the study.'],
])('invalid value %# is refused with its path, in a form’s words', async (schema, value, message) => {
  const dispatch = dispatcher({ save: route(z.object({ answers: z.tuple([z.null(), schema]) }), () => {}) })
  expect(await dispatch('save', { answers: [null, value] }, 'researcher')).toEqual({
    ok: false,
    fault: { kind: 'input', message: `answers.1: ${message}`, fields: [{ path: 'answers.1', message }] },
  })
})

test.each([
  [new InputError('mend this'), 'input', 0],
  [new Interruption('server down'), 'interruption', 0],
  [new TypeError('our defect'), 'internal', 1],
])('%s is a fault of kind %s, and only defects are logged', async (error, kind, logged) => {
  const log = vi.spyOn(console, 'error').mockImplementation(() => {})
  const dispatch = dispatcher({ fail: route(nothing, () => Promise.reject(error)) })
  expect(await dispatch('fail', {}, 'researcher')).toEqual({ ok: false, fault: { kind, message: error.message } })
  expect(log).toHaveBeenCalledTimes(logged)
  log.mockRestore()
})

test.each(['missing', 'constructor', '__proto__'])('%s is no route', async (name) => {
  expect(await dispatcher({})(name, {}, 'researcher')).toMatchObject({ fault: { kind: 'input' } })
})

test('a participant reaches participant routes only, and cannot tell which others exist', async () => {
  const secret = vi.fn<() => void>()
  const dispatch = dispatcher({ secret: route(nothing, secret), open: route(nothing, () => 'hello', 'participant') })
  expect(await dispatch('open', {}, 'participant')).toEqual({ ok: true, value: 'hello' })
  const refused = await dispatch('secret', {}, 'participant')
  expect(refused).toMatchObject({ ok: false, fault: { kind: 'forbidden' } })
  expect(await dispatch('missing', {}, 'participant')).toEqual(refused)
  expect(secret).not.toHaveBeenCalled()
})
