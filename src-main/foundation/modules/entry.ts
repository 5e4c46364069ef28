import { z } from 'zod'

const moduleEndings = ['js', 'mjs', 'ts']
const moduleName = new RegExp(`\\.(${moduleEndings.join('|')})$`)

/** A module as a spec names it. */
export interface ModuleEntry {
  module: string
  label?: string
  /** How long one call may take. Time spent waiting for Persona Lab's models does not count. */
  timeoutSeconds?: number
  options: Record<string, unknown>
}

export interface ModuleInput extends Omit<ModuleEntry, 'options'> {
  [option: string]: unknown
}

/** Reads `{ module, label?, timeoutSeconds?, …options }`, or its own output. It opens no file. */
const moduleEntry: z.ZodType<ModuleEntry, ModuleInput> = z
  .looseObject({
    module: z.string().trim().max(4000).regex(moduleName, 'Name a .js, .mjs or .ts file.'),
    label: z.string().trim().min(1).max(80).optional(),
    timeoutSeconds: z.number().positive().max(86_400).optional(),
    options: z.record(z.string(), z.unknown()).optional(),
  })
  .transform(({ module, label, timeoutSeconds, options, ...flat }) => ({
    module,
    ...(label !== undefined && { label }),
    ...(timeoutSeconds !== undefined && { timeoutSeconds }),
    options: { ...options, ...flat },
  }))

export function isModule(value: unknown): value is ModuleEntry {
  return typeof value === 'object' && value !== null && 'module' in value
}

/** An entry with a `module` key is read as a module, and any other by `builtIn`, so that each gets its own errors. */
export function orModule<Output, Input>(
  builtIn: z.ZodType<Output, Input>,
  wording: z.core.$ZodErrorMap,
): z.ZodType<Output | ModuleEntry, Input | ModuleInput> {
  return z.transform((input: Input | ModuleInput, context) => {
    const parsed = (isModule(input) ? moduleEntry : builtIn).safeParse(input, { reportInput: true, error: wording })
    if (parsed.success) return parsed.data
    if (typeof input === 'string' && moduleName.test(input)) context.addIssue(`Name a module as { module: ${input} }.`)
    else for (const issue of parsed.error.issues) context.addIssue({ ...issue })
    return z.NEVER
  })
}
