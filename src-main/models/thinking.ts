import { z } from 'zod'
import type { Gateway } from './types.ts'

const defaultTokens = 1024

/** Which roles' models think before they answer, and how many tokens each such call gets for that. */
export type Thinking<Role extends string> = { [Each in Role]?: boolean } & { tokens?: number }

/** A spec's `thinking`. A role that is left out does not think. */
export function thinkingKey<Role extends string>(
  ...roles: Role[]
): z.ZodOptional<z.ZodType<Thinking<Role>, Thinking<Role>>> {
  const switches = Object.fromEntries(roles.map((role) => [role, z.boolean().optional()]))
  const schema: z.ZodType = z.strictObject({ ...switches, tokens: z.int().min(1).max(65_536).optional() })
  return (schema as z.ZodType<Thinking<Role>, Thinking<Role>>).optional()
}

/** For `TextCall.thinkingTokens`. */
export function thinkingTokensOf<Role extends string>(
  thinking: Thinking<Role> | undefined,
  role: NoInfer<Role>,
): number | undefined {
  return thinking?.[role] ? (thinking.tokens ?? defaultTokens) : undefined
}

/** A gateway whose written replies think first. Probabilities are those of a reply's first token, so they cannot. */
export function withThinking(gateway: Gateway, thinkingTokens: number | undefined): Gateway {
  if (thinkingTokens === undefined) return gateway
  return {
    ...gateway,
    generate: (call) => gateway.generate({ ...call, thinkingTokens }),
    structured: (call, schema) => gateway.structured({ ...call, thinkingTokens }, schema),
  }
}
