import path from 'node:path'
import envPaths from 'env-paths'

/** The package's folder. This file lies two levels down, both as source and when built into out/main. */
export const packageFolder: string = path.join(import.meta.dirname, '..', '..')

/** Holds the default lab, and the tools and models that `setup` installs. */
export const dataFolder: string = process.env.PERSONA_LAB_HOME ?? envPaths('persona-lab', { suffix: '' }).data

export const defaultLabFolder: string = path.join(dataFolder, 'lab')

export function resourcePath(...parts: string[]): string {
  return path.join(packageFolder, 'resources', ...parts)
}

/** The script of a process or thread whose source is src-main/`source`.ts. */
export function processScript(source: `${string}.${'process' | 'thread'}`): string {
  return import.meta.filename.endsWith('.ts')
    ? path.join(packageFolder, 'src-main', `${source}.ts`)
    : path.join(packageFolder, 'out', 'main', `${path.basename(source)}.cjs`)
}
