import { AsyncLocalStorage } from 'node:async_hooks'
import { readdirSync, readFileSync } from 'node:fs'
import { cached } from './cache.ts'
import { resourcePath } from './locations.ts'

/** A file of resources/prompts, without its ending. */
export type PromptName = `${string}/${string}`

const frozen = new AsyncLocalStorage<Record<string, string>>()

/** The templates that this version ships in one folder of resources/prompts, by name. */
export const promptTemplates: (folder: string) => Record<string, string> = cached(100, (folder) => {
  const read = (file: string): string =>
    readFileSync(resourcePath('prompts', folder, file), 'utf8')
      .replaceAll('\r\n', '\n')
      .trimEnd()
  const files = readdirSync(resourcePath('prompts', folder)).filter((file) => file.endsWith('.txt'))
  return Object.fromEntries(files.map((file) => [file.slice(0, -'.txt'.length), read(file)]))
})

/** Within `act`, these templates stand in for the shipped ones. A run thus goes on with the prompts that it began with. */
export function withPrompts<Value>(templates: Record<string, string>, act: () => Value): Value {
  return frozen.run({ ...frozen.getStore(), ...templates }, act)
}

/** Undefined outside `withPrompts`, or for a name that it was not given. */
export function frozenTemplate(name: string): string | undefined {
  return frozen.getStore()?.[name]
}

export function templateOf(name: PromptName): string {
  const [folder, file] = name.split('/')
  return frozenTemplate(name) ?? promptTemplates(folder)[file]
}

export function templatesOf(names: readonly PromptName[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, templateOf(name)]))
}

/** Fills each {{slot}} of the template in one pass, so that braces in a value stay text. */
export function prompt(name: PromptName, values: Record<string, string | number> = {}): string {
  return templateOf(name).replace(/\{\{(\w+)\}\}/g, (_, slot: string) => {
    if (!(slot in values)) throw new Error(`The prompt ${name} has no value for {{${slot}}}.`)
    return String(values[slot])
  })
}
