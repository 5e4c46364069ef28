/**
 * A rough count for plans and chunking, since Ollama has no tokenize route: four bytes of UTF-8 a token, which also
 * charges non-Latin scripts more. Stored calls have the server's own count.
 */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 4)
}

/** What a probe sends in place of a prompt. */
export const harmlessText = 'Hello.'

/**
 * Says how, if a server has read far less than it was sent. Hardly any token spans two words, so their number is a floor
 * in every language, which `estimateTokens` is not. A server that does not count reports 0 or nothing.
 */
export function shortfallOf(text: string, tokensRead: number | undefined): string | undefined {
  const words = text.match(/[\p{L}\p{M}\p{N}]{1,12}/gu)?.length ?? 0
  const floor = Math.min(words, estimateTokens(text))
  if (!tokensRead || tokensRead >= 0.75 * floor || floor - tokensRead < 50) return undefined
  return `The server read only ${tokensRead} tokens of about ${words} words, so its window is shorter than it says.`
}
