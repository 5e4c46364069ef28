import type { z } from 'zod'

type Node = Record<PropertyKey, unknown>

const folded = (text: string): string => text.normalize('NFKC').trim().toLowerCase()

/**
 * A copy of a typed document in which what can only mean one thing is spelled as the schema wants it: `kind: Duels`,
 * `rounds: "10"`. Whatever else is wrong stays, for validation to name.
 */
export function respelled(schema: z.ZodType, document: unknown): unknown {
  const root: Node = { document: structuredClone(document) }
  // One mended value can bring the next into view, as a method's name does its options.
  for (let mended = true; mended;) {
    mended = false
    for (const issue of schema.safeParse(root.document, { reportInput: true }).error?.issues ?? []) {
      const [parent, key] = locate(root, issue.path)
      const typed = parent[key]
      const meant = typeof typed === 'string' ? meaningOf(typed, issue) : undefined
      if (meant === undefined || meant === typed) continue
      parent[key] = meant
      mended = true
    }
  }
  return root.document
}

function meaningOf(typed: string, issue: z.core.$ZodIssue): unknown {
  const word = folded(typed)
  if (issue.code === 'invalid_value')
    return issue.values.find((value) => typeof value === 'string' && folded(value) === word)
  if (issue.code !== 'invalid_type') return undefined
  if (issue.expected === 'boolean')
    return new Map([
      ['true', true],
      ['yes', true],
      ['false', false],
      ['no', false],
    ]).get(word)
  // "1.000" may be a thousand or one, so it is left to be refused.
  const plainNumber = /^-?\d+(\.\d+)?$/.test(word) && !/^-?[1-9]\d{0,2}\.\d{3}$/.test(word)
  return issue.expected === 'number' && plainNumber ? Number(word) : undefined
}

/** Follows a path as far as the document goes. Shorthands make it shorter: one entry for a list, a name for a method. */
function locate(root: Node, path: PropertyKey[]): [parent: Node, key: PropertyKey] {
  let place: [Node, PropertyKey] = [root, 'document']
  for (const key of path) {
    const node = place[0][place[1]]
    if (typeof node === 'object' && node !== null && key in node) place = [node as Node, key]
  }
  return place
}
