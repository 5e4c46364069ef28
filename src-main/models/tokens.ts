/**
 * A rough count for plans and chunking, since Ollama has no tokenize route: four bytes of UTF-8 a token, which also
 * charges non-Latin scripts more. Stored calls have the server's own count.
 */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 4)
}
