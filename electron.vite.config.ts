import { readdirSync } from 'node:fs'
import path from 'node:path'
import { defineConfig } from 'electron-vite'
import renderer from './src-renderer/vite.config.ts'

const processes = readdirSync('src-main', { recursive: true, encoding: 'utf8' })
  .filter((file) => /\.(process|thread)\.ts$/.test(file))
  .map((file) => [path.basename(file, '.ts'), path.resolve('src-main', file)])

// Flat, because foundation/locations.ts finds the package and the processes' scripts from its own place.
const output = { format: 'cjs', entryFileNames: '[name].cjs', chunkFileNames: '[name]-[hash].cjs' } as const

export default defineConfig({
  main: {
    build: {
      target: 'node18',
      // Packages are bundled, since CommonJS cannot load ESM-only ones everywhere. Those with binaries or data files stay outside.
      externalizeDeps: false,
      rolldownOptions: {
        input: {
          desktop: path.resolve('src-main/desktop/desktop.ts'),
          library: path.resolve('src-main/library/library.ts'),
          ...Object.fromEntries(processes),
        },
        external: [/^better-sqlite3/, /^@tensorflow\//, 'canvas', 'pdfkit'],
        output,
      },
    },
  },
  preload: { build: { rolldownOptions: { input: { preload: path.resolve('src-preload/preload.ts') }, output } } },
  renderer: {
    ...renderer,
    root: 'src-renderer',
    build: { ...renderer.build, minify: true, rolldownOptions: { input: path.resolve('src-renderer/index.html') } },
  },
})
