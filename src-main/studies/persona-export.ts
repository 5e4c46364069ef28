import { prompt } from '../foundation/prompts.ts'

export function systemPrompt(persona: string): string {
  return prompt('studies/system', { persona })
}

/** A Modelfile has no escapes, and three straight quotes would end the text and let the rest run as instructions. */
export function modelfile(from: string, system: string): string {
  const text = system.replace(/"{3,}|^"+|"+$/g, (quotes) => '”'.repeat(quotes.length))
  return `FROM ${from}\nSYSTEM """${text}"""\n`
}
