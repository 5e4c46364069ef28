// How duels, LikeBench and studies compare: pair the units, test each difference, and correct the family of tests.
import { holm } from './inference.ts'

type Score = number | null | undefined

/** The two scores of each unit that has both, as two lists in step. */
export function paired<Unit>(
  units: Iterable<Unit>,
  own: (unit: Unit) => Score,
  other: (unit: Unit) => Score,
): [number[], number[]] {
  const [owns, others]: number[][] = [[], []]
  for (const unit of units) {
    const [a, b] = [own(unit), other(unit)]
    if (typeof a !== 'number' || typeof b !== 'number') continue
    owns.push(a)
    others.push(b)
  }
  return [owns, others]
}

/** Gives each test of a family its Holm-corrected p. A family is the rows of one table. */
export function corrected<Test extends { p: number | null }>(family: Test[]): (Test & { adjustedP: number | null })[] {
  const adjusted = holm(family.map(({ p }) => p))
  return family.map((test, index) => ({ ...test, adjustedP: adjusted[index] }))
}
