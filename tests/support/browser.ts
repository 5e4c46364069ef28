import { existsSync } from 'node:fs'
import path from 'node:path'
import { chromium } from 'playwright-core'
import { startCli } from './cli.ts'
import { audit, watchProblems } from './page.ts'

/** The real `serve` on a lab. `call` returns a route's value, or throws its message. */
export async function startServe(lab: string, env: Record<string, string> = {}, port = '0') {
  const cli = startCli(['serve', '--lab', lab, '--port', port, '--json'], env)
  const url = await new Promise<URL>((resolve, reject) => {
    cli.child.stdout.once('data', (text) => {
      const printed = JSON.parse(text)
      if (printed.url) resolve(new URL(printed.url))
    })
    void cli.done.then(({ stderr }) => reject(new Error(`serve ended: ${stderr}`)))
  })
  const token = url.hash.slice('#token='.length)
  async function call(name: string, input: unknown = {}) {
    const request = { method: 'POST', headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(input) }
    const answer = await (await fetch(`${url.origin}/api/${name}`, request)).json()
    if (!answer.ok) throw new Error(answer.fault.message)
    return answer.value
  }
  function stop(signal?: NodeJS.Signals) {
    cli.child.kill(signal)
    return cli.done
  }
  return { url, token, call, stop, cli }
}

/** A lab in Chromium, against the real engine. The caller closes it. */
export async function openInBrowser(lab: string, env: Record<string, string> = {}) {
  const executablePath = findChromium()
  const server = await startServe(lab, env)
  const browser = await chromium.launch({ executablePath })
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } })
  page.setDefaultTimeout(60_000)
  const problems = watchProblems(page)
  // Not Home, which would start a model server to ask for its state.
  await page.goto(`${server.url.href}&page=/runs`)
  let running = server
  return {
    page,
    server,
    call: server.call,
    /** Console errors, requests that left loopback and the findings of `check`. A test ends by expecting none. */
    problems,
    goto: (route: string) => page.evaluate((hash) => void (location.hash = hash), route),
    check: async (name: string) => void problems.push(...(await audit(page, name))),
    /** A second window, on the researcher's link. */
    async openTab(route = '/runs') {
      const tab = await browser.newPage()
      tab.setDefaultTimeout(60_000)
      watchProblems(tab, problems)
      await tab.goto(`${running.url.href}&page=${route}`)
      return tab
    },
    /** Once the server has been stopped: a new one, with a new token, on the same port. */
    serveAgain: async () => (running = await startServe(lab, env, server.url.port)),
    async close() {
      await browser.close()
      await running.stop()
    },
  }
}

function findChromium() {
  const found = (process.env.PATH ?? '')
    .split(path.delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => path.join(folder, name)))
    .find((file) => existsSync(file))
  if (!found) throw new Error('The end-to-end tests need Chromium on PATH.')
  return found
}
