/**
 * A reply without the model's reasoning: a <think> block, finished or not, or all before a lone closing tag, which is
 * what is left where the chat template opened the block.
 */
export function withoutReasoning(reply: string): string {
  const answer = reply.replace(/<think>[^]*?(<\/think>|$)/gi, '').replace(/^[^]*<\/think>/i, '')
  return answer === reply ? reply : answer.trim()
}

/** Passes on the pieces of a streamed reply, but not a <think> block at its start. */
export function afterReasoning(onText: (piece: string) => void): (piece: string) => void {
  let held: string | null = ''
  return (piece) => {
    if (held === null) return onText(piece)
    held += piece
    if ('<think>'.startsWith(held.trimStart().toLowerCase())) return
    const answer = held.replace(/^\s*<think>[^]*?(<\/think>\s*|$)/i, '')
    if (answer === '') return
    held = null
    onText(answer)
  }
}
