// Mid-tones, which stand out on light and on dark. Symbols, dashes and labels repeat what colour says, for print in grey.
import { symbolCircle, symbolCross, symbolDiamond, symbolSquare, symbolStar, symbolTriangle, type SymbolType } from 'd3'

export interface SeriesStyle {
  colour: string
  symbol: SymbolType
  isHollow: boolean
  dash: string | undefined
}

/** Okabe and Ito's colour-blind-safe set, with the blue lightened for dark pages. */
export const safeColours = ['#1f7fc9', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9']
const furtherColours = ['#8a63d2', '#22b3b0', '#a0693a', '#a6a12c']
const lastColours = ['#c04fc4', '#d6455d']
const symbols = [symbolCircle, symbolSquare, symbolTriangle, symbolDiamond, symbolCross, symbolStar]
const shapes = [false, true].flatMap((isHollow) => symbols.map((symbol) => ({ symbol, isHollow })))
const dashes = ['6 3', '2 3', '9 3 2 3', '12 4']

const methods = new Map<string, SeriesStyle>([
  ...['id-tap', 'scout', 'knockout', 'pohf', 'double-ts', 'persona-agent'].map((name, index): [string, SeriesStyle] => [
    name,
    { colour: safeColours[index], ...shapes[index], dash: undefined },
  ]),
  ['pdo', { colour: furtherColours[2], symbol: symbolCross, isHollow: true, dash: undefined }],
  ['naive', { colour: '#7d828e', symbol: symbolSquare, isHollow: true, dash: undefined }],
  ['random', { colour: '#b09a80', symbol: symbolDiamond, isHollow: true, dash: undefined }],
  ['oracle', { colour: '#7d828e', symbol: symbolStar, isHollow: true, dash: '2 3' }],
])

export function splitSeries(series: string): [name: string, run?: string] {
  return series.split(/ · (.*)/s, 2) as [string, string?]
}

/**
 * A method's style is fixed. Any other name's follows from the name, unless another here has taken it.
 * A method's variant is dashed, and "name · run" is the name's style with the run's dashes, of which the first run has none.
 */
export function seriesStyles(series: Iterable<string>): (series: string) => SeriesStyle {
  const parts = [...series].map(splitSeries)
  const names = [...new Set(parts.map(([name]) => name))].sort()
  const runs = [...new Set(parts.flatMap(([, run]) => run ?? []))]
  const methodOf = (name: string): string | undefined => [...methods.keys()].find((method) => name.startsWith(method))
  // Beside methods, the safe colours are theirs. Otherwise the first four come first: the last two resemble them.
  const [first, second] = names.some((name) => methods.has(name.split(' (')[0]))
    ? [furtherColours, [...lastColours, ...safeColours]]
    : [safeColours.slice(0, 4), [...safeColours.slice(4), ...furtherColours, ...lastColours]]

  const styles = new Map([...methods].filter(([name]) => names.includes(name)))
  for (const name of names.filter((name) => !methods.has(name))) {
    const start = [...name].reduce((hash, letter) => (hash * 31 + letter.codePointAt(0)!) % 65_521, 0) % first.length
    const choices = [...first.slice(start), ...first.slice(0, start), ...second]
    const taken = [...styles.values()].map(({ colour }) => colour)
    const colour = choices.find((choice) => !taken.includes(choice))
    const slot = colour ? [...first, ...second].indexOf(colour) : styles.size
    const isFree = ({ symbol, isHollow }: (typeof shapes)[number]): boolean =>
      [...styles.values()].every((style) => style.symbol !== symbol || style.isHollow !== isHollow)
    styles.set(name, {
      colour: colour ?? choices[slot % choices.length],
      ...([shapes[slot % symbols.length], ...shapes].find(isFree) ?? shapes[slot % shapes.length]),
      dash: methodOf(name) || !colour ? dashes[slot % dashes.length] : undefined,
    })
  }
  return (full) => {
    const [name, run] = splitSeries(full)
    const style = styles.get(name)!
    return run === undefined ? style : { ...style, dash: [undefined, ...dashes][runs.indexOf(run) % 5] }
  }
}
