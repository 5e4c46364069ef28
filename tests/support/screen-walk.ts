// Reads screens as a person would, knowing no table by name, so that a new table or tab is covered as it stands.
import { least, range, sum } from 'd3'
import type { Page } from 'playwright-core'

/** With WALK=all, every row and every figure's marks are opened, and each is followed by a reload. */
const isThorough = process.env.WALK === 'all'

interface ShownRow {
  /** By column title. */
  cells: Record<string, string>
  /** The n of its first estimate. */
  n: number | null
  opens: boolean
}

interface ShownTable {
  title: string
  isFigure: boolean
  rows: ShownRow[]
}

type Opened = Record<string, number>

/** What a column counts, by its title: the first of these that the opened screen has. */
const countedBy: Record<string, string[]> = {
  Users: ['users'],
  'Paired users': ['users', 'pools'],
  Answers: ['responses'],
  Failed: ['failedResponses'],
  Pools: ['pools'],
  Personas: ['personas'],
  Profiles: ['profiles'],
  'With facts': ['profiles'],
  Calls: ['incidents'],
  'Out of role': ['incidents'],
  Turns: ['exhibits', 'turnsShown'],
  'Turns rated': ['exhibits'],
  n: ['participants'],
  Pairs: ['exhibits', 'pairs'],
  Items: ['exhibits'],
}
/** Of two counts of the same thing, the row opens the second. */
const outrankedBy = { Profiles: 'With facts', Turns: 'Turns rated' }
const turnOutcomes = ['Scored', 'Only NA', 'Scoring failed', 'No reply', 'To score']
const units = ['users', 'profiles', 'participants']

/** The first that fits a column's title. A difference may be negative, and a position lie beyond its anchors. */
const ranges: [RegExp, number, number][] = [
  [/^p\b|R²/, 0, 1],
  [/Difference in likability/i, -4, 4],
  [/^(Difference|Margin).*\(%\)/, -100, 100],
  [/^(Difference|Margin) in .*ROUGE/, -1, 1],
  [/Difference|Margin|SD|SE|\bIR\b|Position/, -Infinity, Infinity],
  [/\(%\)/, 0, 100],
  [/\(1 to 5\)|^Likability|^Score$/, 1, 5],
  [/ROUGE|Regret|Best seen/, 0, 1],
  [/kappa|cosine|Spearman|similarity|Silhouette/i, -1, 1],
  [/Time|\((ms|s)\)|Seconds|Generations|Correct per/i, 0, Infinity],
]

export function screenWalk(page: Page) {
  const faults: string[] = []
  /** The titles of the tables whose rows were opened, and of those among them that count nothing. */
  const [opened, uncounted] = [new Set<string>(), new Set<string>()]
  const reloaded = new Set<string>()
  const waiting = new Set<unknown>()
  page.on('request', (request) => waiting.add(request))
  page.on('requestfinished', (request) => waiting.delete(request))
  page.on('requestfailed', (request) => waiting.delete(request))

  async function settle() {
    for (let calm = 0; calm < 2;) {
      const isBusy = await page.evaluate(async () => {
        await new Promise(requestAnimationFrame)
        return (
          !document.querySelector('main') || Boolean(document.querySelector('main .loading, main [aria-busy=true]'))
        )
      })
      calm =
        isBusy || [...waiting].some((request) => !/tasks\.list|results\.(choices|explain)/.test(request.url()))
          ? 0
          : calm + 1
    }
  }
  async function act(action: Promise<unknown>) {
    await action
    await settle()
  }
  const visit = (href: string) => act(page.evaluate((hash) => void (location.hash = hash), href))
  async function reload() {
    await page.reload()
    waiting.clear()
    await settle()
  }

  /** The address, how far the screen is scrolled, and what its headings, pickers and tallies say. */
  const place = () =>
    page.evaluate(() => {
      const main = document.querySelector('main')
      const shown = [
        ...main.querySelectorAll('h1, h2, h3, select, input[type=search], span[role=status], [aria-current]'),
      ]
      return JSON.stringify([
        location.hash,
        Math.round(main.scrollTop),
        shown.map((each) => each.value || each.textContent),
      ])
    })
  async function expectPlace(before: string, what: string) {
    const now = await place()
    if (now !== before) faults.push(`${what} lost the place: ${before} became ${now}`)
  }

  const tables = () => page.locator('main .result-table')
  const readTables = () =>
    tables().evaluateAll((groups) =>
      groups.map((group) => {
        const titles = [...group.querySelectorAll('thead th')].map((cell) => cell.textContent)
        const rows = [...group.querySelectorAll('tbody tr')].map((row) => ({
          cells: Object.fromEntries([...row.children].map((cell, at) => [titles[at], cell.textContent.trim()])),
          n: Number(/^n = (\d+)/.exec(row.querySelector('[title^="n = "]')?.title)?.[1] ?? NaN),
          opens: row.matches('.result-row'),
        }))
        return { title: group.ariaLabel, isFigure: Boolean(group.closest('.figure-numbers')), rows }
      }),
    )

  /** Counts the items on the screen. Only turns and incidents, which lie in many conversations, are read off its tally. */
  async function countOpened(): Promise<Opened> {
    const counts = await page.evaluate(() => {
      const all = (selector: string) => [...document.querySelectorAll(`main ${selector}`)]
      const distinct = (items: Element[], selector: string, part = (text: string) => text) =>
        new Set(items.map((item) => part(item.querySelector(selector).textContent))).size
      const tally = (noun: string) =>
        Number(new RegExp(`(\\d+) ${noun}`).exec(all('.like-tally')[0]?.textContent)?.[1] ?? 0)
      const path = location.hash.split('?')[0]
      if (all('.exhibit').length > 0) return { exhibits: all('.exhibit').length }
      if (path.endsWith('/responses')) {
        const items = all('article.duel-item')
        const scored = items.filter((item) => !item.querySelector('.duel-excerpt').querySelector('.badge'))
        const users = distinct(scored, 'header span', (text) => text.split(' · query')[0])
        return { responses: items.length, users, failedResponses: items.length - scored.length }
      }
      if (path.endsWith('/pools')) return { pools: all('tbody tr').length }
      if (path.endsWith('/personas')) return { personas: all('.duel-finder-list [aria-pressed]').length }
      if (path.endsWith('/transcripts')) {
        const profiles = distinct(all('.like-list button'), 'strong')
        return { profiles, turns: tally('turn'), incidents: tally('incident'), turnsShown: all('.like-turn').length }
      }
      if (path.endsWith('/profiles')) return { profiles: all('.profiles-list li').length }
      if (path.includes('/profiles/')) return { profiles: 1 }
      return path.includes('/studies/') ? { participants: all('tbody tr').length } : {}
    })
    return counts as Opened
  }

  async function countPairs(participants: number) {
    let pairs = 0
    for (const at of range(participants)) {
      await act(page.locator('main tbody a').nth(at).click())
      pairs += await page.locator('.studies-played').count()
      await act(page.goBack())
    }
    return pairs
  }

  /** What the row says that it counts, by the kind of item. */
  function claimsOf({ cells, n }: ShownRow, found: Opened, isMark: boolean): [string, number][] {
    const count = (title: string) => Number(cells[title]?.replaceAll(',', ''))
    // A study's row opens its n participants if it has any, and otherwise its pairs.
    const titles = Object.keys(countedBy).filter(
      (title) => !(outrankedBy[title] in cells) && !(title === 'n' && count('n') === 0),
    )
    const claims = titles.flatMap((title) => {
      const kind = countedBy[title].find((each) => each in found)
      return kind && Number.isInteger(count(title)) ? [[kind, count(title)] as [string, number]] : []
    })
    if ('turns' in found && turnOutcomes.every((title) => title in cells))
      claims.push(['turns', sum(turnOutcomes, count)])
    // In a table of judges, an estimate's n counts verdicts, of which an item has several.
    const unit = [...units, ...(isMark ? ['exhibits'] : [])].find((each) => each in found)
    return claims.length === 0 && unit && Number.isInteger(n) ? [[unit, n]] : claims
  }

  async function openRow({ title, isFigure, rows }: ShownTable, table: number, at: number) {
    const row = rows[at]
    const name = `${title}, row ${at + 1}`
    const button = tables().nth(table).locator('tbody tr').nth(at).getByRole('button')
    await button.focus()
    const before = await place()
    await act(page.keyboard.press('Enter'))
    const found = await countOpened()
    if ('participants' in found && 'Pairs' in row.cells && !(Number(row.cells.n) > 0))
      found.pairs = await countPairs(found.participants)
    const claims = claimsOf(row, found, isFigure)
    for (const [kind, count] of claims)
      if (found[kind] !== count) faults.push(`${name} counts ${count} ${kind}, and opens ${found[kind]}`)
    if (claims.length === 0) uncounted.add(title)
    const hasNumber = Object.values(row.cells).some((cell) => /^-?\d/.test(cell))
    if (claims.length === 0 && hasNumber && !Object.values(found).some(Boolean)) faults.push(`${name} opens nothing`)
    opened.add(title)
    await checkValues()

    // A table is reloaded behind once, however many runs and tabs show it.
    if (isThorough || !reloaded.has(title)) {
      reloaded.add(title)
      const there = await place()
      await reload()
      await expectPlace(there, `Reloading behind ${name}`)
    }
    await act(page.goBack())
    await expectPlace(before, `Going back to ${name}`)
  }

  async function checkValues() {
    const { hash, text } = await page.evaluate(() => ({
      hash: location.hash,
      text: document.querySelector('main').innerText,
    }))
    for (const [found] of text.matchAll(
      /.{0,40}(\bundefined\b|\bNaN\b|\bInfinity\b|\bnull\b|\[object |This screen failed|Try again).{0,40}/g,
    ))
      faults.push(`${hash} shows "${found}"`)
    for (const { title, rows } of await readTables()) {
      for (const [column, cell] of rows.flatMap(({ cells }) => Object.entries(cells))) {
        if (!/^-?\d[-\d.,%e *[\]]*$/.test(cell)) continue
        const isSigned = /Difference|Change|Margin|against/.test(`${column} ${title}`)
        const [, least, most] = cell.includes('%')
          ? [null, isSigned ? -100 : 0, 100]
          : (ranges.find(([pattern]) => pattern.test(column)) ?? [null, -Infinity, Infinity])
        const values = cell
          .replace(/,(?=\d)/g, '')
          .match(/-?[\d.]+(e-?\d+)?/g)
          .map(Number)
        if (values.some((value) => value < least || value > most)) faults.push(`${title} has ${cell} under ${column}`)
      }
    }
  }

  async function checkNarrow() {
    const size = page.viewportSize()
    await act(page.setViewportSize({ ...size, width: 760 }))
    const overflowing = await page.evaluate(() =>
      [...document.querySelectorAll('main, main .card')]
        .filter((box) => box.scrollWidth > box.clientWidth + 1)
        .map((box) => `${location.hash}: "${box.textContent.slice(0, 40)}" overflows at 760 px`),
    )
    faults.push(...overflowing)
    await act(page.setViewportSize(size))
  }

  /** The first row, and the one whose counts are the rarest in its table, such as a method that lost a user. */
  function telling(rows: ShownRow[]) {
    const signature = ({ cells, n }: ShownRow) =>
      JSON.stringify([...Object.keys(countedBy), ...turnOutcomes].map((title) => cells[title]).concat(String(n)))
    const open = [...rows.keys()].filter((at) => rows[at].opens)
    const alike = [...Map.groupBy(open, (at) => signature(rows[at])).values()]
    return isThorough || open.length === 0 ? open : new Set([open[0], least(alike, ({ length }) => length)[0]])
  }

  /** `done` holds the tables of this walk that another tab has shown already. */
  async function checkScreen(opensRows: boolean, done: Set<string>) {
    const more = page.getByRole('button', { name: /^Show all \d+ figures/ })
    if (await more.count()) await act(more.click())
    await checkValues()
    await checkNarrow()
    // As tables, the figures show every number that they draw.
    const toggles = page.locator('.figure-toggle[aria-pressed=false]')
    await act(
      toggles.evaluateAll(async (buttons) => {
        for (const button of buttons) await button.click()
      }),
    )
    await checkValues()
    if (!opensRows) return
    for (const [table, { title, isFigure, rows }] of (await readTables()).entries()) {
      const key = JSON.stringify([title, rows])
      // A scatter plot's marks and a bar of scores count nothing.
      const counting = isFigure
        ? rows.map((row) => ({ ...row, opens: row.opens && isThorough && (row.n >= 0 || 'Profiles' in row.cells) }))
        : rows
      if (!done.has(key)) for (const at of telling(counting)) await openRow({ title, isFigure, rows }, table, at)
      done.add(key)
    }
  }

  return {
    faults,
    opened,
    uncounted,
    settle,
    visit,
    reload,
    /** The screen and each of its tabs. Without `opensRows`, only what they show is checked. */
    async walk(href: string, { opensRows = true, tabs: withTabs = true } = {}) {
      await visit(href)
      const tabs = await page.locator('main nav.tabs a').evaluateAll((links) => links.map((link) => link.hash))
      const done = new Set<string>()
      for (const tab of withTabs && tabs.length > 0 ? tabs : [href]) {
        await visit(tab)
        await checkScreen(opensRows, done)
      }
    },
  }
}
