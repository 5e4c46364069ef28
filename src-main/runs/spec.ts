import { writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import path from 'node:path'
import { stringify } from 'yaml'
import { z } from 'zod'
import { readYaml } from '../foundation/yaml.ts'
import { validate } from '../datasets/validate.ts'
import { saveFile } from '../foundation/save-file.ts'
import { mapPaths } from '../foundation/spec-paths.ts'
import type { Spec } from './kind.ts'
import { allKinds, kindOf } from './kinds.ts'
import { respelled } from './spelling.ts'

const withKind = z.looseObject({ kind: z.enum(allKinds.map(({ name }) => name)) })
const specBytes = 1_000_000

/** A spec as its author wrote it. */
export type SpecInput = { kind: string }

/** Fills in defaults. `source` names the spec in errors. Paths stay as they are. */
export function parseSpec(value: unknown, source: string): Spec {
  return validate(kindOf(validate(withKind, value, source)).spec, value, source)
}

/** The spec as its author wrote it, once it is known to be valid, but with absolute paths. */
export async function readSpecFile(file: string): Promise<SpecInput> {
  const typed = respelled(withKind, readYaml(file, specBytes))
  const written = respelled(kindOf(validate(withKind, typed, file)).spec, typed)
  parseSpec(written, file)
  return withAbsolutePaths(written as SpecInput, path.dirname(file))
}

export async function loadSpec(file: string): Promise<Spec> {
  return parseSpec(await readSpecFile(file), file)
}

/** Paths are written relative to the file, so that a folder of specs and data can move. */
export async function saveSpec(file: string, spec: SpecInput): Promise<void> {
  parseSpec(spec, 'The spec')
  const portable = mapPaths(spec, (data) => path.relative(path.dirname(file), data).replaceAll(path.sep, '/'))
  const text = /\.json$/i.test(file) ? `${JSON.stringify(portable, null, 2)}\n` : stringify(portable)
  await saveFile(file, (partial) => writeFile(partial, text))
}

export function withAbsolutePaths<Shape extends SpecInput>(
  spec: Shape,
  folder: string,
  { modules = true } = {},
): Shape {
  return mapPaths(spec, (file, keys) =>
    keys.at(-1) === 'module' && !modules ? file : path.resolve(folder, file.trim().replace(/^~(?=[/\\])/, homedir())),
  )
}
