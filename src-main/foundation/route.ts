import { z } from 'zod'

export interface Route<Input extends z.ZodType = z.ZodType, Output = unknown> {
  input: Input
  /** A participant's window may call participant routes only. */
  audience: 'researcher' | 'participant'
  handle(input: z.output<Input>): Output | Promise<Output>
}

/** The input of a route that takes none. */
export const nothing = z.object({})

/** Inputs and outputs are JSON. */
export function route<Input extends z.ZodType, Output>(
  input: Input,
  handle: (input: z.output<Input>) => Output | Promise<Output>,
  audience: Route['audience'] = 'researcher',
): Route<Input, Output> {
  return { input, audience, handle }
}
