import { listed } from '../decision.ts'
import type { Tally } from '../tally.ts'
import { cellOf, textOf } from './fields.ts'
import type { Row } from './types.ts'

/** What exports put where they know no user. */
const placeholder =
  /^[[<(#]?(n\/?a|nan|null|none|undefined|unknown|anonymous|anon|guest|deleted|removed|-+|\?+)[\]>)]?$/i

/** Excel keeps 15 digits of a number, and shows a long one as 1.49755E+18. */
const exactBelow = 1e15
const scientific = /^\d([.,]\d+)?e\+\d\d$/i

/** Empty where the row names nobody. */
export function userNameOf(row: Row, tally?: Tally): string {
  const cell = cellOf(row, 'user')
  const name = textOf(cell).normalize('NFKC').replace(/\s+/g, ' ')
  if ((typeof cell === 'number' && Math.abs(cell) >= exactBelow) || scientific.test(name))
    tally?.note('Rows whose user id was saved as a rounded number, which can merge users (save ids as text)')
  // A copy: a slice would keep the whole chunk of the file that it came from in memory.
  return structuredClone(name)
}

/** "Ann" and "ann." may be one person, and "anonymous" may be many. Only the data's owner knows. */
export function noteDoubtfulNames(names: string[], tally: Tally): void {
  const spellings = Map.groupBy(names, (name) => name.toLowerCase().replace(/[.,;]$|(?<=\d)\.0$/, ''))
  const groups = [...spellings.values()].filter((group) => group.length > 1)
  if (groups.length > 0) {
    const example = groups[0]
      .slice(0, 2)
      .map((name) => JSON.stringify(name))
      .join(' and ')
    tally.note(
      `Names that differ only in letter case, a final stop or ".0", such as ${example}, and count as different users`,
      groups.length,
    )
  }
  const nobody = names.filter((name) => placeholder.test(name))
  if (nobody.length > 0)
    tally.note(`Names that may stand for several people, and count as one user each (${listed(nobody)})`, nobody.length)
}
