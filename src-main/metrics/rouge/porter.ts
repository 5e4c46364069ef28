// Porter (1980), "An algorithm for suffix stripping", with the departures of NLTK's default mode, which rouge_score uses.

const irregular = new Map(
  Object.entries({
    sky: 'sky',
    skies: 'sky',
    dying: 'die',
    lying: 'lie',
    tying: 'tie',
    news: 'news',
    inning: 'inning',
    innings: 'inning',
    outing: 'outing',
    outings: 'outing',
    canning: 'canning',
    cannings: 'canning',
    howe: 'howe',
    proceed: 'proceed',
    exceed: 'exceed',
    succeed: 'succeed',
  }),
)

// In each table, the first suffix that matches decides.
const doubleSuffixes = Object.entries({
  ational: 'ate',
  tional: 'tion',
  enci: 'ence',
  anci: 'ance',
  izer: 'ize',
  bli: 'ble',
  entli: 'ent',
  eli: 'e',
  ousli: 'ous',
  ization: 'ize',
  ation: 'ate',
  ator: 'ate',
  alism: 'al',
  iveness: 'ive',
  fulness: 'ful',
  ousness: 'ous',
  aliti: 'al',
  iviti: 'ive',
  biliti: 'ble',
  fulli: 'ful',
})
const derivations = Object.entries({ icate: 'ic', ative: '', alize: 'al', iciti: 'ic', ical: 'ic', ful: '', ness: '' })
const lastSuffix = /(?:al|ance|ence|er|ic|able|ible|ant|ement|ment|ent|(?<=[st])ion|ou|ism|ate|iti|ous|ive|ize)$/

/** The stem of a lower-case English word. */
export function porterStem(word: string): string {
  if (word.length <= 2) return word
  const steps = [plural, participle, finalY, doubleSuffix, derivation, remainingSuffix, finalE, finalL]
  return irregular.get(word) ?? steps.reduce((stem, step) => step(stem), word)
}

/** One letter per letter: "v" for a vowel, "c" for a consonant. A "y" after a consonant is a vowel. */
function shape(word: string): string {
  let kinds = ''
  let afterConsonant = false
  for (const letter of word) {
    const vowel: boolean = 'aeiou'.includes(letter) || (letter === 'y' && afterConsonant)
    kinds += vowel ? 'v' : 'c'
    afterConsonant = !vowel
  }
  return kinds
}

function measure(stem: string): number {
  return shape(stem).split('vc').length - 1
}

function endsInShortSyllable(stem: string): boolean {
  const kinds = shape(stem)
  return kinds === 'vc' || (kinds.endsWith('cvc') && !/[wxy]$/.test(stem))
}

function replaceSuffix(word: string, rules: [string, string][]): string {
  const rule = rules.find(([suffix]) => word.endsWith(suffix))
  if (!rule) return word
  const stem = word.slice(0, -rule[0].length)
  return measure(stem) > 0 ? stem + rule[1] : word
}

function plural(word: string): string {
  if (word.endsWith('ies')) return word.slice(0, word.length === 4 ? -1 : -2)
  if (word.endsWith('sses')) return word.slice(0, -2)
  return word.endsWith('s') && !word.endsWith('ss') ? word.slice(0, -1) : word
}

function participle(word: string): string {
  if (word.endsWith('ied')) return word.slice(0, word.length === 4 ? -1 : -2)
  if (word.endsWith('eed')) return replaceSuffix(word, [['eed', 'ee']])
  const stem = word.replace(/(?:ed|ing)$/, '')
  if (stem === word || !shape(stem).includes('v')) return word
  if (/(?:at|bl|iz)$/.test(stem)) return `${stem}e`
  if (stem.at(-1) === stem.at(-2) && shape(stem).endsWith('c')) return /[lsz]$/.test(stem) ? stem : stem.slice(0, -1)
  return measure(stem) === 1 && endsInShortSyllable(stem) ? `${stem}e` : stem
}

function finalY(word: string): string {
  return word.length > 2 && word.endsWith('y') && shape(word).at(-2) === 'c' ? `${word.slice(0, -1)}i` : word
}

function doubleSuffix(word: string): string {
  if (word.endsWith('alli')) return measure(word.slice(0, -4)) > 0 ? doubleSuffix(word.slice(0, -2)) : word
  if (word.endsWith('logi')) return measure(word.slice(0, -3)) > 0 ? word.slice(0, -1) : word
  return replaceSuffix(word, doubleSuffixes)
}

function derivation(word: string): string {
  return replaceSuffix(word, derivations)
}

function remainingSuffix(word: string): string {
  const stem = word.replace(lastSuffix, '')
  return measure(stem) > 1 ? stem : word
}

function finalE(word: string): string {
  if (!word.endsWith('e')) return word
  const stem = word.slice(0, -1)
  const syllables = measure(stem)
  return syllables > 1 || (syllables === 1 && !endsInShortSyllable(stem)) ? stem : word
}

function finalL(word: string): string {
  return word.endsWith('ll') && measure(word.slice(0, -1)) > 1 ? word.slice(0, -1) : word
}
