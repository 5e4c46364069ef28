import { z } from 'zod'
import { InputError } from './errors.ts'

export interface FieldProblem {
  /** The keys that lead to the value in the request, or in its spec, such as "design.questions.1.text". */
  path: string
  /** Whole sentences that read well under the field, and so do not name it. */
  message: string
}

/** Bad input whose place is known, so that a form can show each problem at its field. */
export class FieldError extends InputError {
  readonly fields: FieldProblem[]
  /** `message` is for a reader who has no form. */
  constructor(fields: FieldProblem[], message: string = fields.map((field) => field.message).join('\n')) {
    super(message)
    this.fields = fields
  }
}

export function fieldError(path: string, message: string, withoutForm?: string): FieldError {
  return new FieldError([{ path, message }], withoutForm)
}

/** A schema's own message stands, and zod's is put in a form's words. Parse with `reportInput`. */
export function fieldProblems(issues: readonly z.core.$ZodIssue[]): FieldProblem[] {
  return issues.map((issue) => {
    const isZods = issue.message === z.config().localeError?.(issue as z.core.$ZodRawIssue)
    return { path: issue.path.join('.'), message: isZods ? plainWords(issue) : asSentence(issue.message) }
  })
}

function plainWords(issue: z.core.$ZodIssue): string {
  if (issue.code !== 'too_big' && issue.code !== 'too_small')
    return issue.input === undefined || issue.input === '' ? 'Fill this in.' : 'This value cannot be used here.'
  const isBig = issue.code === 'too_big'
  const bound = written(isBig ? issue.maximum : issue.minimum)
  if (typeof issue.input === 'string') {
    if (issue.input === '') return 'Fill this in.'
    return `This has ${written(issue.input.length)} characters. ${isBig ? 'Shorten' : 'Lengthen'} it to ${bound}.`
  }
  if (Array.isArray(issue.input))
    return `Give ${isBig ? 'at most' : 'at least'} ${bound}, not ${written(issue.input.length)}.`
  if (issue.inclusive === false) return `Give a number ${isBig ? 'below' : 'above'} ${bound}.`
  return `Give ${bound} or ${isBig ? 'less' : 'more'}.`
}

function written(count: number | bigint): string {
  return count.toLocaleString('en', { maximumFractionDigits: 20 })
}

function asSentence(text: string): string {
  return text.replace(/^\p{Ll}/u, (first) => first.toUpperCase()).replace(/[^.?!]$/u, '$&.')
}
