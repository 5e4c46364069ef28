import { availableParallelism } from 'node:os'
import path from 'node:path'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Tests start hundreds of processes from the sources.
    env: { NODE_COMPILE_CACHE: path.join(import.meta.dirname, 'node_modules', '.cache', 'node') },
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['tests/**/*.test.ts'],
          exclude: ['tests/{live,e2e}/**'],
          maxWorkers: availableParallelism(),
          sequence: { groupOrder: 1 },
        },
      },
      ...['live', 'e2e'].map((name, index) => ({
        extends: true as const,
        test: {
          name,
          include: [`tests/${name}/**/*.test.ts`],
          testTimeout: 300_000,
          hookTimeout: 600_000,
          // A model server wants every core. Beside a browser, the tests give it one thread.
          maxWorkers: name === 'live' ? 1 : Math.min(2, availableParallelism()),
          sequence: { groupOrder: index + 2 },
        },
      })),
    ],
  },
})
