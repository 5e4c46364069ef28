import { printable } from '../format.ts'

/** In characters. A longer word may be broken anywhere. */
export const longestWord = 28

// prettier-ignore
const symbols: Record<string, string> = {
  '\\': '\\textbackslash{}', '&': '\\&', '%': '\\%', $: '\\$', '#': '\\#', _: '\\_', '{': '\\{', '}': '\\}',
  '~': '\\textasciitilde{}', '^': '\\textasciicircum{}', '<': '\\textless{}', '>': '\\textgreater{}',
  '|': '\\textbar{}', '"': '\\texttt{"}', '`': '\\`{}',
  // At the start of a row, these would be read as part of the line break before them.
  '[': '{[}', ']': '{]}', '*': '{*}',
  '†': '$\\dagger$', '‡': '$\\ddagger$', '–': '--', '—': '---', '‘': '`', '’': "'", '“': '``', '”': "''", '…': '\\dots{}',
  '−': '$-$', '±': '$\\pm$', '×': '$\\times$', '·': '$\\cdot$', '≥': '$\\geq$', '≤': '$\\leq$', '→': '$\\rightarrow$',
  '²': '\\textsuperscript{2}', α: '$\\alpha$', Δ: '$\\Delta$', κ: '$\\kappa$', λ: '$\\lambda$', ν: '$\\nu$',
  ρ: '$\\rho$', τ: '$\\tau$', ß: '\\ss{}', æ: '\\ae{}', Æ: '\\AE{}', œ: '\\oe{}', Œ: '\\OE{}', ø: '\\o{}', Ø: '\\O{}',
  ł: '\\l{}', Ł: '\\L{}', '\u00a0': '~', '§': '$\\mathsection$', β: '$\\beta$', μ: '$\\mu$',
}
// prettier-ignore
const accents: Record<string, string> = {
  '\u0300': '`', '\u0301': "'", '\u0302': '^', '\u0303': '~', '\u0304': '=', '\u0306': 'u', '\u0307': '.',
  '\u0308': '"', '\u030a': 'r', '\u030b': 'H', '\u030c': 'v', '\u0327': 'c',
}

/** Compiles under every engine. pdfLaTeX has no glyph for most scripts, and shows their code points instead. */
export function escapeLatex(text: string): string {
  return printable(text)
    .normalize()
    .replace(/[^A-Za-z0-9 .,:;!?()'/+=@-]|-(?=-)/gu, (character) => {
      if (character === '-') return '-{}'
      if (character in symbols) return symbols[character]
      const [letter, ...marks] = character.normalize('NFD')
      if (/[A-Za-z]/.test(letter) && marks.length === 1 && marks[0] in accents)
        return `\\${accents[marks[0]]}{${letter}}`
      const code = character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')
      return `{\\ifdefined\\Umathchar\\symbol{"${code}}\\else[U+${code}]\\fi}`
    })
}

/** For running text. A very long word gets places to break, and so does a script without spaces. */
export function latexProse(text: string): string {
  const piecesOf = (word: string): string[] =>
    word.match(/\p{Lo}/u.test(word) ? /./gu : word.length > longestWord ? /.{1,12}/gu : /.+/gu) ?? []
  return printable(text)
    .normalize()
    .replace(/"([^"]*)"/g, '“$1”')
    .split(' ')
    .map((word) => piecesOf(word).map(escapeLatex).join('\\hspace{0pt}'))
    .join(' ')
}
