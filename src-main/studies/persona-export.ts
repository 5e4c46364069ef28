import { prompt } from '../foundation/prompts.ts'

export function systemPrompt(persona: string): string {
  return prompt('studies/system', { persona })
}

/**
 * A Modelfile has no escapes: three straight quotes end the text, even with invisible characters between them, and the
 * rest would run as instructions. So the text gets typographic ones.
 */
export function modelfile(from: string, system: string): string {
  const text = system.replace(/(?<=^|[\s([])"/g, '“').replaceAll('"', '”')
  return `FROM ${from}\nSYSTEM """${text}"""\n`
}
