import { execFileSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { parse } from 'csv-parse/sync'
import { range } from 'd3'
import { parseHTML } from 'linkedom'
import { expect, test } from 'vitest'
import { duelReport } from '../../src-main/experiments/duels/report.ts'
import { renderReport, writeReport } from '../../src-main/reports/formats/index.ts'
import { tableToCsv } from '../../src-main/figures/csv.ts'
import { escapeLatex } from '../../src-main/figures/latex/escape.ts'
import { tableToLatex } from '../../src-main/figures/latex/table.ts'
import { cliJson, startCli } from '../support/cli.ts'
import { generatedBank, runSpec, writeJson } from '../support/experiments.ts'
import { latexFaults } from '../support/latex.ts'
import { scratchFolder, scratchLab } from '../support/scratch.ts'
import { storeRun, storeUser } from '../support/stored-run.ts'

const markup = '<img src=x>&amp;|'
const labels = ['a & b 5% c_d #1', '[x] $y$ {z} ~^\\end{table}', '*é ą 中文 😀 "`\u001b[31m\0', '=1+1', markup]

function awkwardRun() {
  const lab = scratchLab()
  const run = storeRun(lab.db, labels, { name: `R&D ${markup}` })
  for (const dataset of ['50% #1', '../up']) {
    for (const user of range(3)) {
      const scores = labels.map((label, rank) => [label, [[0.5 - rank / 10 + (user * rank) / 1e4, 0.2]]])
      storeUser(lab.db, { dataset, user: `@${user}` }, Object.fromEntries(scores))
    }
  }
  return { lab, report: duelReport(lab.db, run) }
}

test('the LaTeX compiles with no overfull box whatever the labels hold, and however long or wide a table is', async () => {
  const { report } = awkwardRun()
  const [first] = report.tables
  const long = { ...first, rows: range(20).flatMap(() => first.rows) }
  const wide = { ...first, columns: [first.columns[0], ...range(30).map(() => first.columns[3])] }
  const text = `${'中文'.repeat(10)} ${'w'.repeat(120)} ${'A sentence of words. '.repeat(5)}`
  const wordy = { ...first, subject: text, rows: [{ cells: { label: text, users: 1 } }], notes: [text] }
  const tables = [...report.tables, long, wide, wordy]
  const figures = [{ ...report.figures[0], id: '中文 50% #1' }, report.figures[1]]
  const [file] = await writeReport({ ...report, tables, figures }, 'latex', scratchFolder())
  expect(latexFaults(file)).toEqual([])
  expect(tableToLatex(long).match(/\\begin\{table/g).length).toBeGreaterThan(2)
  expect(tableToLatex(wide).match(/0\.3500/g).length).toBeGreaterThanOrEqual(30)
  expect(escapeLatex(labels[0])).toBe('a \\& b 5\\% c\\_d \\#1')
  expect(tableToLatex(report.tables[1])).toMatch(/& \$-\$0\.1998\\rlap.* & \$\d\.\d\\times10\^\{-\d+\}\$/)
})

test('CSV has one row per answer, keeps numbers as numbers and starts no text like a formula', () => {
  const { report } = awkwardRun()
  const rows = parse(renderReport(report, 'csv')[0].content, { columns: true })
  expect(rows).toHaveLength(2 * 3 * 5 * 2)
  expect(rows.find((row) => row.label === "'=1+1")).toMatchObject({ user: "'@0", query: '1', similarity: '' })
  const differences = parse(tableToCsv(report.tables[1]), { columns: true })[0]
  expect(Number(differences['Difference in ROUGE-L †'])).toBeCloseTo(-0.04995, 10)
  expect(differences['Difference in ROUGE-L † n']).toBe('6')
})

test('each SVG is well-formed XML on its own, with labels as text and a name inside its folder', async () => {
  const folder = scratchFolder()
  const files = await writeReport(awkwardRun().report, 'svg', folder)
  expect(readdirSync(folder)).toHaveLength(files.length)
  const read =
    'import sys, xml.etree.ElementTree as X\nfor f in sys.argv[1:]: r = X.parse(f).getroot(); print(r.tag, ascii(list(r.itertext())))'
  const parsed = execFileSync('python3', ['-c', read, ...files], { encoding: 'utf8' })
    .trim()
    .split('\n')
  expect(
    parsed.filter((line) => line.startsWith('{http://www.w3.org/2000/svg}svg') && line.includes(markup)),
  ).toHaveLength(11)
})

test('the HTML report holds its figures, loads nothing, and shows markup as text', () => {
  const { report } = awkwardRun()
  const { document } = parseHTML(renderReport(report, 'html')[0].content)
  expect(document.querySelectorAll('img, script, link, [src], [href]')).toHaveLength(0)
  expect(document.querySelector('h1').textContent).toBe(`R&D ${markup}`)
  expect(document.querySelectorAll('[role=img] > svg').length).toBe(report.figures.length)
})

test('a label neither breaks a Markdown table nor commands the terminal', () => {
  const { report } = awkwardRun()
  expect(renderReport(report, 'markdown')[0].content).toContain('| \\<img src=x\\>\\&amp;\\| | 6 |')
  expect(renderReport(report, 'terminal')[0].content).not.toContain('\u001b')
})

test('report takes its format from the file name, and names what is wrong with bad input', async () => {
  const { lab } = awkwardRun()
  const report = (...args) => ['report', 'given', '--lab', lab.folder, ...args]
  const out = path.join(lab.folder, 'new', 'tables.MD')
  const { files, comparisons } = await cliJson(report('--out', out, '--against', '=1+1'))
  expect([files, comparisons[0].against]).toEqual([[out], '=1+1'])
  expect(readFileSync(out, 'utf8')).toContain('## ROUGE-L against =1+1')
  expect(await startCli(report('--out', 'tables.docx')).done).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--format'),
  })
})

test("a folder gets every format, and none names the data's folder", async () => {
  const lab = scratchLab()
  const folder = scratchFolder()
  const data = { bank: writeJson(folder, 'bank.json', generatedBank()) }
  const { id } = await runSpec(lab, { kind: 'duels', data, methods: ['naive', 'knockout'] })
  const { files } = await cliJson(['report', id, '--lab', lab.folder, '--out', path.join(lab.folder, 'paper')])
  expect([...new Set(files.map(path.extname))]).toEqual(['.csv', '.md', '.tex', '.pdf', '.svg', '.html', '.json'])
  expect(JSON.parse(readFileSync(files.at(-1), 'utf8')).spec.data[0].bank).toBe('bank.json')
  expect(files.filter((file) => readFileSync(file, 'utf8').includes(path.basename(folder)))).toEqual([])
})

test('a path that cannot be written is named', async () => {
  const file = path.join(scratchFolder(), 'file')
  writeFileSync(file, 'kept')
  await expect(writeReport(awkwardRun().report, 'svg', file)).rejects.toThrow(
    new RegExp(`^${file}.* cannot be written`),
  )
  expect(readFileSync(file, 'utf8')).toBe('kept')
})

test('a write that fails leaves the old report whole', async () => {
  const file = path.join(scratchFolder(), 'report.md')
  writeFileSync(file, 'kept')
  mkdirSync(`${file}.partial`)
  await expect(writeReport(awkwardRun().report, 'markdown', file)).rejects.toThrow(/cannot be written/)
  expect(readFileSync(file, 'utf8')).toBe('kept')
})
