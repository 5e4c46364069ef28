import { z } from 'zod'

/** For the form: what an empty field means, and the value that a new variant starts with. */
interface Hints {
  empty?: string
  start?: number
}

/** The usual value is left out of the options, so that a trial has one identity whether or not a spec writes it. */
export function optionalNumber(
  range: z.ZodNumber,
  usual: number | null,
  hints: Hints = {},
): z.ZodOptional<z.ZodType<number | undefined>> {
  const given = z.transform((value: number | null | undefined) => (value === usual ? undefined : (value ?? undefined)))
  return range
    .nullish()
    .meta({ default: usual, ...hints })
    .pipe(given)
    .optional()
}
