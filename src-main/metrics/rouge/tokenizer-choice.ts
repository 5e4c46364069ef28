import { brokenByCompatibleTokenizer, erasedByCompatibleTokenizer, type Tokenizer } from './rouge.ts'

/** A smaller share of non-Latin references must not cost a data set its comparability with published scores. */
const strayShare = 0.05
/** Nor must the odd café in English. Languages that use accents have them in more of their references than this. */
const accentedShare = 1 / 3

/** The tokenizer for a data set's references. `forAccents` says that accents alone made `auto` take Unicode. */
export function tokenizerFor(
  references: string[],
  choice: Tokenizer | 'auto',
  name: string,
): { tokenizer: Tokenizer; forAccents: boolean; warning?: string } {
  if (choice === 'unicode') return { tokenizer: choice, forAccents: false }
  const erased = references.filter(erasedByCompatibleTokenizer).length
  const lost = references.filter(
    (text) => erasedByCompatibleTokenizer(text) || brokenByCompatibleTokenizer(text),
  ).length
  const nonLatin = erased >= strayShare * references.length
  if (choice === 'auto' && (nonLatin || lost >= accentedShare * references.length)) {
    const warning = `${name} has ${nonLatin ? 'non-Latin' : 'accented'} references, so its ROUGE uses the Unicode tokenizer and is not comparable with rouge-score's.`
    return { tokenizer: 'unicode', forAccents: !nonLatin, warning }
  }
  const harms = [erased > 0 && 'erases non-Latin text', lost > erased && 'breaks words at accents'].filter(Boolean)
  const warning = `${name}: rouge-score's tokenizer ${harms.join(' and ')}, here in ${lost} of ${references.length} references. To score it, set "tokenizer: unicode".`
  return { tokenizer: 'compatible', forAccents: false, warning: lost > 0 ? warning : undefined }
}
