import { slug } from '../../figures/format.ts'

/** For files and LaTeX labels. Ids that differ only in punctuation, or only far in, get their position as well. */
export function namesOf(items: { id: string }[]): string[] {
  const names = items.map(({ id }) => slug(id))
  return names.map((name, index) => (names.indexOf(name) === index ? name : `${name}-${index + 1}`))
}
