/**
 * A reply without the model's reasoning: a <think> block, finished or not, or all before a lone closing tag, which is
 * what is left where the chat template opened the block.
 */
export function withoutReasoning(reply: string): string {
  const answer = reply.replace(/<think>[^]*?(<\/think>|$)/gi, '').replace(/^[^]*<\/think>/i, '')
  return answer === reply ? reply : answer.trim()
}
