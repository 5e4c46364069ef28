import path from 'node:path'
import axe from 'axe-core'
import type { Page } from 'playwright-core'

const schemes = ['light', 'dark'] as const

/** Fills with console errors, uncaught exceptions and requests that leave this machine. */
export function watchProblems(page: Page, problems: string[] = []) {
  page.on('console', (message) => message.type() === 'error' && problems.push(`console: ${message.text()}`))
  page.on('pageerror', (error) => problems.push(`uncaught: ${error.message}`))
  page.on('request', (request) => {
    if (!/^(http:\/\/127\.0\.0\.1:|app:|blob:|data:)/.test(request.url())) problems.push(`request: ${request.url()}`)
  })
  return problems
}

/** All that the page has put in the browser's storage, as text. */
export function browserStorage(page: Page) {
  return page.evaluate(async () =>
    JSON.stringify([sessionStorage, localStorage, document.cookie, history.state, await indexedDB.databases()]),
  )
}

/**
 * Axe's serious and critical findings on the page as it stands, in light and dark.
 * If SCREENSHOTS names a folder, also saves NAME-{light,dark}-{1024,1440}.png there.
 */
export async function audit(page: Page, name: string) {
  const findings: string[] = []
  await page.evaluate(`if (!window.axe) { ${axe.source} }`)
  for (const colorScheme of schemes) {
    await page.emulateMedia({ colorScheme })
    const options: axe.RunOptions = {
      resultTypes: ['violations'],
      ...(colorScheme === 'dark' && { runOnly: ['color-contrast'] }),
    }
    const { violations } = await page.evaluate<axe.AxeResults>(`axe.run(${JSON.stringify(options)})`)
    for (const { id, impact, nodes } of violations)
      if (impact === 'serious' || impact === 'critical')
        findings.push(`${name}, ${colorScheme}: ${id} at ${nodes.map((node) => node.target).join('; ')}`)
  }
  if (process.env.SCREENSHOTS) await saveScreenshots(page, path.join(process.env.SCREENSHOTS, name))
  await page.emulateMedia({ colorScheme: 'light' })
  return findings
}

/** As tall as the screen's content. */
export async function saveScreenshots(page: Page, prefix: string) {
  const before = page.viewportSize()
  for (const width of [1024, 1440]) {
    await page.setViewportSize({ width, height: 800 })
    const height = await page.evaluate(() => (document.querySelector('main')?.scrollHeight ?? 0) + 18)
    await page.setViewportSize({ width, height: Math.min(3000, Math.max(800, height)) })
    for (const colorScheme of schemes) {
      await page.emulateMedia({ colorScheme })
      await page.screenshot({ path: `${prefix}-${colorScheme}-${width}.png`, animations: 'disabled' })
    }
  }
  if (before) await page.setViewportSize(before)
}
