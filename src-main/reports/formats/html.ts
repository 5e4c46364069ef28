import { drawFigure } from '../../figures/draw.ts'
import { isNumeric, printable, shownCell } from '../../figures/format.ts'
import type { Figure, Report, Table } from '../../figures/types.ts'
import { svgDocument } from './svg.ts'

const style = `
:root { color-scheme: light dark; --surface: #fff; --text: #1b1c22; --muted: #5d606c; --border: #e4e4e9; --warning: #fdf3dc }
@media (prefers-color-scheme: dark) {
  :root { --surface: #18191d; --text: #e9eaee; --muted: #9da1ad; --border: #32343b; --warning: #33280f }
}
body { max-width: 960px; margin: 40px auto; padding: 0 20px; background: var(--surface); color: var(--text);
  font: 14px/1.5 Inter, system-ui, sans-serif }
h1 { margin: 0; font-size: 24px }
h2 { margin: 0 0 8px; font-size: 16px }
section { margin: 36px 0; overflow-x: auto; break-inside: avoid }
svg { max-width: 100%; height: auto }
table { width: 100%; border-collapse: collapse; font-size: 13px }
th, td { padding: 5px 8px; border-bottom: 1px solid var(--border); text-align: left; vertical-align: baseline }
th, small, .note { color: var(--muted); font-size: 12px; font-weight: 400 }
small { white-space: nowrap }
.number { text-align: right; font-variant-numeric: tabular-nums }
.warning { padding: 8px 12px; background: var(--warning); border-radius: 6px }
pre { font-size: 12px; white-space: pre-wrap; overflow-wrap: anywhere }`

/** One file with no script, which loads nothing. */
export function reportToHtml(report: Report): string {
  const [headline, ...tables] = report.tables.map(tableSection)
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${escape(report.title)}</title>
<style>${style}</style>
</head>
<body>
<main>
<h1>${escape(report.title)}</h1>
<p>${escape(report.provenance)}</p>
${report.warnings.map((warning) => `<p class="warning">${escape(warning)}</p>`).join('\n')}
${[headline, ...report.figures.map(figureSection), ...tables].join('\n')}
<details><summary>Manifest</summary><pre>${JSON.stringify(report.manifest, null, 2).split('\n').map(escape).join('\n')}</pre></details>
</main>
</body>
</html>
`
}

function figureSection(figure: Figure): string {
  const { svg } = drawFigure(figure, svgDocument(), 920)
  return section(figure.title, `<div role="img" aria-label="${escape(figure.title)}">${svg.outerHTML}</div>`, [
    figure.caption,
    figure.subject ?? '',
  ])
}

function tableSection(table: Table): string {
  const columns = table.columns.map((column) => ({
    ...column,
    align: isNumeric(table, column.key) ? ' class="number"' : '',
  }))
  const head = columns.map(({ title, align }) => `<th${align}>${escape(title)}</th>`)
  const rows = table.rows.map((row) =>
    columns.map((column) => {
      const { value, interval, isBest, star } = shownCell(row, column)
      const text = isBest ? `<strong>${escape(value)}</strong>` : escape(value)
      return `<td${column.align}>${text}${star}${interval ? ` <small>${interval}</small>` : ''}</td>`
    }),
  )
  const line = (cells: string[]): string => `<tr>${cells.join('')}</tr>\n`
  return section(
    table.title,
    `<table><thead>${line(head)}</thead><tbody>${rows.map(line).join('')}</tbody></table>`,
    table.notes,
  )
}

function section(title: string, body: string, notes: string[]): string {
  return `<section><h2>${escape(title)}</h2>\n${body}\n<p class="note">${escape(notes.join(' '))}</p></section>`
}

function escape(text: string): string {
  return printable(text).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`)
}
