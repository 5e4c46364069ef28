import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { startCli } from '../support/cli.ts'
import { scratchFolder } from '../support/scratch.ts'

test('where Electron does not start, the default command says so and serves the page until Ctrl-C', async () => {
  const folder = scratchFolder()
  writeFileSync(path.join(folder, 'index.html'), 'the page')
  const env = { PERSONA_LAB_RENDERER: folder, PERSONA_LAB_ELECTRON: '/bin/false', DISPLAY: 'unused' }
  const { child, done } = startCli(['--lab', folder, '--json'], env)
  const { url } = JSON.parse((await once(child.stdout, 'data'))[0])
  expect(await (await fetch(url)).text()).toBe('the page')
  child.kill('SIGINT')
  const { status, stdout, stderr } = await done
  expect(status).toBe(0)
  expect(JSON.parse(stdout)).toEqual({ url, lab: folder })
  expect(stderr).toContain('Electron did not start (exit status 1), so here is the same interface for a browser.')
})

test.each([
  [['serv'], 'There is no command "serv". Did you mean "serve"?'],
  [['--json', 'serve'], 'Put the options after the command'],
  [['serve', '--port', '70000'], 'Give a number from 0 to 65535.'],
])('%j is refused as bad input, and opens nothing', async (args, message) => {
  const { status, stderr } = await startCli([...args, '--lab', scratchFolder()]).done
  expect(stderr).toContain(message)
  expect(status).toBe(2)
})
