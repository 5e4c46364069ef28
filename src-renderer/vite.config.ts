import react from '@vitejs/plugin-react'
import { defineConfig } from 'vite'

export default defineConfig({
  base: './',
  plugins: [react()],
  // The oldest Electron that the shell is tested on has Chromium 114. The page loads from disk, so size is no concern.
  build: { target: 'chrome114', assetsInlineLimit: 0, chunkSizeWarningLimit: 4000, reportCompressedSize: false },
})
