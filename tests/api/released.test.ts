import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { createRoutes } from '../../src-main/api/routes.ts'
import { scratchLab } from '../support/scratch.ts'

test('every route of version 0.1.0 is still served', () => {
  const released = readFileSync(`${import.meta.dirname}/fixtures/released-routes.txt`, 'utf8')
    .trim()
    .split('\n')
  const routes = createRoutes(scratchLab())
  expect(released).toHaveLength(100)
  expect(released.filter((name) => !(name in routes))).toEqual([])
})
