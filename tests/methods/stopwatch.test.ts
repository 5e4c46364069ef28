import { expect, test } from 'vitest'
import { stopwatch } from '../../src-main/methods/stopwatch.ts'

test("a method is charged neither for another's computing nor for its own waiting", async () => {
  let clock = 0
  const [quick, slow] = [stopwatch(() => clock), stopwatch(() => clock)]
  const reply = Promise.withResolvers<void>()
  const steps = [
    [quick, 1],
    [slow, 50],
  ] as const
  const playing = steps.map(([watch, cost]) =>
    watch.time(async () => {
      clock += cost
      await Promise.all([watch.waitFor(reply.promise), watch.waitFor(reply.promise)])
      clock += cost
    }),
  )
  setImmediate(() => {
    clock += 1000
    reply.resolve()
  })
  await Promise.all(playing)
  expect([quick.lap(), slow.lap(), slow.lap()]).toEqual([2, 100, 0])
})
