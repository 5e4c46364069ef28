import { parse } from 'node:path'
import { union } from 'd3'
import { z } from 'zod'
import type { Table } from '../../../figures/types.ts'
import { withoutFolders } from '../../../foundation/spec-paths.ts'
import { duelMethodNamed } from '../../../methods/method-choice.ts'
import { recipes } from '../../../methods/network/recipes.ts'
import type { Results } from '../scores/results.ts'

/** Each method's options, with those that its spec leaves out. What all methods share is in the notes. */
export function settingsTable(results: Results): Table {
  const { run, methods, options, conditions, swept } = results
  const varied = [...union([...swept.values()].flatMap(Object.keys))]
  const spec = withoutFolders(run.spec) as Record<string, unknown> & { personas?: { file?: string } }
  // The user's own personas are not built, and the pools' table gives their number.
  if (spec.personas?.file) spec.personas = { file: spec.personas.file }
  const keys = ['rounds', 'seeds', ...(run.source === 'live' ? ['personas', 'responses'] : []), 'models']
  const shared = keys.flatMap((key) => flattened(key, spec[key])).filter(([key]) => !varied.includes(key))
  const trained = Object.entries(recipes).filter(([name]) => [...options.values()].some((own) => own.training === name))
  return {
    id: 'settings',
    title: 'Settings',
    caption: 'The settings and hyperparameters of each method',
    columns: [
      { key: 'label', title: 'Method' },
      { key: 'options', title: 'Options' },
    ],
    rows: methods.map(({ label, method }) => {
      // A sweep names a module without a label by its file.
      const file = run.manifest.files?.find((each) => each.kind === 'method' && each.label === label)?.file
      const names = [label, parse(file ?? label).name]
      const isSwept = (key: string): boolean => names.some((name) => varied.includes(`methods.${name}.${key}`))
      const own = Object.entries({ ...defaultsOf(method), ...options.get(label) }).filter(([key]) => !isSwept(key))
      return {
        cells: { label, options: inWords(own.flatMap(([key, value]) => flattened(key, value))) || 'none' },
        selection: { condition: conditions[0], label },
      }
    }),
    notes: [
      ...(shared.length > 0 ? [`For all methods: ${inWords(shared)}.`] : []),
      ...(varied.length > 0 ? [`The conditions set ${varied.join(', ')}.`] : []),
      ...trained.map(
        ([name, { width, learningRate, summary }]) =>
          `Training "${name}": one GELU layer of ${width} units, and AdamW at ${learningRate}, ${summary}.`,
      ),
    ],
  }
}

function defaultsOf(method: string): Record<string, unknown> {
  const schema = duelMethodNamed(method)?.options
  const fields = schema ? (z.toJSONSchema(schema, { io: 'input' }).properties ?? {}) : {}
  return Object.fromEntries(
    Object.entries(fields).map(([key, field]) => [key, typeof field === 'object' && field.default]),
  )
}

function flattened(key: string, value: unknown): [string, string][] {
  if (value === null || value === undefined) return []
  if (Array.isArray(value)) return [[key, JSON.stringify(value).replaceAll(',', ', ')]]
  if (typeof value !== 'object') return [[key, String(value)]]
  return Object.entries(value).flatMap(([inner, own]) => flattened(`${key}.${inner}`, own))
}

function inWords(settings: [string, string][]): string {
  return settings.map(([key, value]) => `${key} = ${value}`).join(', ')
}
