import { tokenize, tokenScorer } from '../../metrics/rouge/rouge.ts'

/** What scout notices in a text. */
export interface Text {
  content: string
  words: string[]
  /** The logarithm of the word count. */
  length: number
  /** The logarithm of each layout mark's count. */
  layout: number[]
  /** Pairs of neighbouring tokens, with case and punctuation kept. */
  phrases: Set<string>
  /** The distinct tokens, and as marks the first token and each layout mark that occurs. */
  signs: Set<string>
}

/** Bold, bullets, numbered items, headings, line breaks, exclamations, questions and colons. */
export const layoutMarks = [
  /\*\*/g,
  /^[ \t]*[-*•] /gm,
  /^[ \t]*\d+[.)] /gm,
  /^#+ /gm,
  /\n+/g,
  /[!！]/g,
  /[?？]/g,
  /[:：]/g,
]

/** Comparing two texts costs the product of their lengths, so only their openings are compared. */
const comparedWords = 1000

/** No token starts with a space, so none is taken for a mark. */
export function isMark(sign: string): boolean {
  return sign.startsWith(' ')
}

export function textOf(content: string): Text {
  const words = tokenize(content, { stem: true, tokenizer: 'unicode' })
  const tokens = content.match(/[\p{L}\p{N}]+|[^\p{L}\p{N}\s]+|\n+/gu)?.slice(0, comparedWords) ?? []
  const layout = layoutMarks.map((mark) => Math.log1p(content.match(mark)?.length ?? 0))
  const marks = layout.flatMap((count, mark) => (count > 0 ? ` mark ${mark}` : []))
  return {
    content: content.trim(),
    words: words.slice(0, comparedWords),
    length: Math.log1p(words.length),
    layout,
    phrases: new Set(tokens.map((token, i) => `${tokens[i - 1] ?? ''} ${token}`)),
    signs: new Set([...tokens, ` first ${tokens.at(0)}`, ...marks]),
  }
}

/** The matrix of shared wording (0 to 1) among `texts`, given that among the first few of them. */
export function extendSimilarity(known: number[][], texts: Text[]): number[][] {
  const lower = texts.map((text, i) => {
    if (i < known.length) return known[i]
    const score = tokenScorer(text.words)
    return texts.slice(0, i).map((other) => (other.content === text.content ? 1 : score(other.words).rougeL.f))
  })
  return texts.map((_, i) => texts.map((__, j) => (i === j ? 1 : lower[Math.max(i, j)][Math.min(i, j)])))
}
