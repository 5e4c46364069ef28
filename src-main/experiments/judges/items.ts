import path from 'node:path'
import { mean } from 'd3'
import { z } from 'zod'
import { openContainer } from '../../datasets/containers/index.ts'
import { isFields, Missing, type Fields, type WantedColumns } from '../../datasets/containers/types.ts'
import { hashData } from '../../datasets/fingerprint.ts'
import { validateData } from '../../datasets/validate.ts'
import { InputError } from '../../foundation/errors.ts'
import { hashOf } from '../../foundation/hash.ts'
import type { Evidence } from '../../judges/model.ts'
import { metrics } from '../likebench/cohort/types.ts'
import { shippedPairs, shippedPairsOwner, type RubricPair } from '../likebench/judge/labelled-pairs.ts'
import type { JudgesSpec } from './spec.ts'

/** `better` is the index of the text that the label prefers. */
export type Item =
  | { kind: 'duel'; evidence: Evidence; texts: readonly [string, string]; better: number }
  | { kind: 'rubric'; pair: RubricPair; better: number }
  | { kind: 'dialogue'; transcript: string; rating: number }

export interface LabelledSet {
  name: string
  hash: string
  /** Whose calls these are. */
  owner: string
  items: Item[]
}

const mostItems = 100_000

const text = z.union([z.string(), z.number().transform(String)])
const optionalText = text.nullish().transform((value) => value?.trim() || undefined)
const metric = z.string().trim().toLowerCase().pipe(z.enum(metrics))

/** In a table, a list is one cell. */
const listOf = (cell: unknown): unknown => (typeof cell === 'string' ? (cell.match(/\p{L}+/gu) ?? []) : cell)

const pairRow = z
  .object({
    input: text,
    output_1: text,
    output_2: text,
    label: z.preprocess(
      (label) => (typeof label === 'object' ? label : Number(label)),
      z.literal([1, 2], 'Give 1 or 2, for the better output.'),
    ),
    reference: optionalText,
    profile: optionalText,
    preference: optionalText,
    metric: optionalText.pipe(metric.optional()),
    earlier: z.preprocess((cell) => cell || undefined, z.object({ message: text, reply: text }).optional()),
    not_applicable: z.preprocess(listOf, z.array(metric).nullish()),
  })
  .refine((row) => !row.metric || row.profile, { path: ['profile'], error: 'A row with a metric needs a profile.' })
  .transform((row): Item => {
    const { input, reference, profile, preference, metric } = row
    const [texts, better] = [[row.output_1, row.output_2] as const, row.label - 1]
    if (!metric) return { kind: 'duel', evidence: { input, reference, profile, preference }, texts, better }
    const notApplicable = (row.not_applicable ?? []).filter((other) => other !== metric)
    const pair = {
      profile: profile!,
      metric,
      earlier: row.earlier ?? undefined,
      message: input,
      replies: texts,
      notApplicable,
    }
    return { kind: 'rubric', pair, better }
  })

/** A rater who could not say has written text in place of a number. */
const ratings = z
  .array(z.unknown())
  .transform((given) => given.map((rating) => Number.parseFloat(String(rating))).filter(Number.isFinite))
  .refine((numbers) => numbers.length > 0, 'Give at least one rating as a number.')

const dialogueRow = z
  .object({ context: z.string().trim().min(1), annotations: z.preprocess(folded, z.object({ likeable: ratings })) })
  .transform(({ context, annotations }): Item => {
    // "System" would read as a system message.
    const transcript = context.replace(/^User:/gm, 'Person:').replace(/^System:/gm, 'Assistant:')
    return { kind: 'dialogue', transcript, rating: mean(annotations.likeable)! }
  })

/** A key in any letter case, with spaces or hyphens for underscores, or with none before a digit. */
function fold(key: string): string {
  return key
    .trim()
    .toLowerCase()
    .replace(/[\s-]+|(?<=[a-z])(?=\d)/g, '_')
}

function folded(value: unknown): unknown {
  if (!isFields(value)) return value
  const cells = Object.entries(value).map(([key, cell]) => [fold(key), cell instanceof Missing ? undefined : cell])
  return Object.fromEntries(cells)
}

const pairColumns: WantedColumns = {
  inWords: 'input, output_1, output_2 and label',
  lacking: (names) => ['input', 'output_1', 'output_2', 'label'].filter((name) => !names.map(fold).includes(name)),
  advice: (names) => `Add or rename: ${pairColumns.lacking(names).join(', ')}.`,
}

export function ownerOfSet(hash: string): string {
  return `labelled:${hash}`
}

export async function loadSets({ data, items: most }: JudgesSpec): Promise<LabelledSet[]> {
  if (data.length === 0) {
    const items = shippedPairs.slice(0, most).map((pair): Item => ({ kind: 'rubric', pair, better: 0 }))
    return [{ name: 'shipped pairs', hash: hashOf(shippedPairs), owner: shippedPairsOwner, items }]
  }
  const sets: LabelledSet[] = []
  for (const entry of data) {
    const { file } = entry
    const items = await readItems(entry, most)
    const hash = await hashData(file)
    if (sets.some((set) => set.hash === hash))
      throw new InputError(`${file} is listed twice, or is a copy of another file.`)
    sets.push({ name: path.basename(file), hash, owner: ownerOfSet(hash), items })
  }
  return sets
}

/** A bad row refuses the file, since leaving it out would change the figure. */
async function readItems({ file, ...reading }: JudgesSpec['data'][number], most = Infinity): Promise<Item[]> {
  const items: Item[] = []
  const isRow = (fields: Fields): boolean =>
    ['input', 'context'].some((key) => typeof (folded(fields) as Fields)[key] === 'string')
  const container = await openContainer(file, { ...reading, wanted: pairColumns, isRow })
  for await (const entry of container.entries()) {
    if ('damage' in entry) throw new InputError(`${file}, ${entry.at}: ${entry.damage}`)
    const row = folded(entry.value) as Fields
    const isDialogue = isFields(row) && 'annotations' in row && !('output_1' in row)
    items.push(validateData(isDialogue ? dialogueRow : pairRow, row, `${file}, ${entry.at}`))
    if (items.length === most) break
    if (items.length > mostItems) throw new InputError(`${file} has over ${mostItems} rows. Take fewer with --items.`)
  }
  if (items.length === 0) throw new InputError(`${file} has no rows.`)
  return items
}
