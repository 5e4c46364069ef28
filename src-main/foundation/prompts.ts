import { readdirSync, readFileSync } from 'node:fs'
import { resourcePath } from './locations.ts'

const folders = new Map<string, Record<string, string>>()

/** The templates in one folder of resources/prompts, by name. They are part of a run's identity and its manifest. */
export function promptTemplates(folder: string): Record<string, string> {
  if (!folders.has(folder)) {
    const read = (file: string): string =>
      readFileSync(resourcePath('prompts', folder, file), 'utf8')
        .replaceAll('\r\n', '\n')
        .trimEnd()
    const files = readdirSync(resourcePath('prompts', folder)).filter((file) => file.endsWith('.txt'))
    folders.set(folder, Object.fromEntries(files.map((file) => [file.slice(0, -'.txt'.length), read(file)])))
  }
  return folders.get(folder)!
}

/** Fills each {{slot}} of resources/prompts/`name`.txt in one pass, so that braces in a value stay text. */
export function prompt(name: `${string}/${string}`, values: Record<string, string | number> = {}): string {
  const [folder, file] = name.split('/')
  return promptTemplates(folder)[file].replace(/\{\{(\w+)\}\}/g, (_, slot: string) => {
    if (!(slot in values)) throw new Error(`The prompt ${name} has no value for {{${slot}}}.`)
    return String(values[slot])
  })
}

/** Every template of the folders, by its full name. */
export function promptsIn(...names: string[]): Record<string, string> {
  return Object.fromEntries(
    names.flatMap((folder) =>
      Object.entries(promptTemplates(folder)).map(([name, text]) => [`${folder}/${name}`, text]),
    ),
  )
}
