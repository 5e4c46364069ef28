import { closest, distance } from 'fastest-levenshtein'
import { z } from 'zod'
import { InputError } from '../foundation/errors.ts'
import { FieldError, fieldProblems } from '../foundation/field-errors.ts'

const problemsShown = 8

/** Parses `value`, or throws a FieldError that names `source`, each bad field and what would fit there. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown, source: string): z.output<Schema> {
  const result = schema.safeParse(value, { reportInput: true, error: wording })
  if (result.success) return result.data
  const issues = result.error.issues.flatMap((issue) => flattened(issue, []))
  throw new FieldError(fieldProblems(issues), summary(issues, source))
}

/** For what a data file holds. Its keys are no form's fields, so the error carries none. */
export function validateData<Schema extends z.ZodType>(schema: Schema, value: unknown, file: string): z.output<Schema> {
  try {
    return validate(schema, value, file)
  } catch (error) {
    throw error instanceof FieldError ? new InputError(error.message) : error
  }
}

function summary(issues: z.core.$ZodIssue[], source: string): string {
  const problems = [
    ...new Set(
      issues.map(({ path, message }) => (path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message)),
    ),
  ]
  if (problems.length === 1) return `${source}: ${problems[0]}`
  const lines = problems.slice(0, problemsShown)
  if (problems.length > problemsShown) lines.push(`and ${problems.length - problemsShown} more.`)
  return `${source} has ${problems.length} problems:\n${lines.map((line) => `  ${line}`).join('\n')}`
}

/** "Did you mean …?" where one choice is close, and otherwise the choices. */
export function suggestion(word: string, choices: string[]): string {
  if (choices.length === 0) return ''
  const folded = choices.map((choice) => choice.toLowerCase())
  const typed = word.slice(0, 100).toLowerCase()
  const best = closest(typed, folded)
  return distance(typed, best) <= Math.max(2, best.length / 3)
    ? `Did you mean "${choices[folded.indexOf(best)]}"?`
    : `Choose from: ${choices.join(', ')}.`
}

/** A union's issue becomes those of the branch that was most likely meant. */
function flattened(issue: z.core.$ZodIssue, parent: PropertyKey[]): z.core.$ZodIssue[] {
  const path = [...parent, ...issue.path]
  if (issue.code === 'invalid_union') {
    const meant = issue.errors
      .filter((branch) => !branch.some((each) => each.path.length === 0 && isOtherKind(each)))
      .toSorted((a, b) => a.length - b.length)[0]
    const issues = meant ?? issue.errors.flat()
    if (issues.length > 0) return issues.flatMap((each) => flattened(each, path))
  }
  return [{ ...issue, path }]
}

function isOtherKind(issue: z.core.$ZodIssue): boolean {
  return issue.code === 'invalid_type' || (issue.code === 'invalid_value' && typeof issue.input === 'object')
}

const kinds: Record<string, string> = {
  array: 'a list',
  object: 'keys with values',
  record: 'keys with values',
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
}

/** Plain words for zod's issues. */
export function wording(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'unrecognized_keys': {
      const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : []
      const keys = issue.keys.slice(0, problemsShown)
      return keys.map((key) => `unknown key ${shown(key)}. ${suggestion(key, known)}`.trim()).join(' Also: ')
    }
    case 'invalid_type': {
      const kind = kinds[issue.expected] ?? issue.expected
      return issue.input === undefined ? `missing. Give ${kind}.` : `expected ${kind}, not ${shown(issue.input)}.`
    }
    case 'invalid_value':
      return wrongChoice(issue.input, issue.values)
    case 'invalid_union':
      return issue.discriminator && Array.isArray(issue.options)
        ? wrongChoice((issue.input as Record<string, unknown>)[issue.discriminator], issue.options)
        : undefined
    default:
      return undefined
  }
}

function wrongChoice(value: unknown, choices: readonly unknown[]): string {
  const names = choices.map(String)
  if (value === undefined) return `missing. Choose from: ${names.join(', ')}.`
  const advice = typeof value === 'string' ? suggestion(value, names) : `Choose from: ${names.join(', ')}.`
  return `${shown(value)} is not known. ${advice}`
}

function shown(value: unknown): string {
  if (Array.isArray(value)) return kinds.array
  if (value === null) return 'an empty value'
  if (typeof value === 'object') return kinds.object
  if (typeof value !== 'string') return String(value)
  return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value)
}
