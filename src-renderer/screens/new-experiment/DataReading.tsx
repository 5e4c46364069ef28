import type { ReactNode } from 'react'
import type { Decision, Role } from '../../../src-main/datasets/decision.ts'
import { Select, type Choice } from '../../components/fields.tsx'
import { valueAt, withValue, type Draft, type Path } from './draft.ts'
import type { Form } from './spec-fields.tsx'

const roleLabels: Record<Role, string> = {
  user: 'User column',
  instruction: 'Instruction column',
  input: 'Input column',
  output: 'Output column',
  split: 'Split column',
  messages: 'Messages column',
}

const encodings: Choice[] = [
  { value: 'windows-1252', label: 'Windows, Western' },
  { value: 'windows-1250', label: 'Windows, Central European' },
  { value: 'windows-1251', label: 'Windows, Cyrillic' },
  { value: 'macintosh', label: 'Mac Roman' },
  { value: 'utf-16le', label: 'UTF-16' },
  { value: 'shift_jis', label: 'Shift JIS' },
  { value: 'gbk', label: 'GBK' },
  { value: 'big5', label: 'Big5' },
  { value: 'euc-kr', label: 'EUC-KR' },
]

/** The keys of a data entry that settle how its file is read. */
export function choicesOf({ columns, encoding, sheet }: Draft): object {
  return { columns, encoding, sheet }
}

/** The controls for `data.columns`, `data.encoding` and `data.sheet`. Without a decision, choices can still be undone. */
export function DataReading({ form, decision }: { form: Form; decision?: Decision | null }): ReactNode {
  const {
    isText = true,
    sheets = [],
    names = [],
    roles = [],
    columns = {},
    rivals = {},
  }: Partial<Decision> = decision ?? {}
  const chosen = Object.keys(form.draft.columns ?? {}).filter((role) => role in roleLabels) as Role[]
  const shown = [...new Set([...(names.length > 0 ? roles : []), ...chosen])]
  function automaticFor(role: Role): string {
    if (chosen.includes(role)) return 'Automatic'
    return rivals[role] ? 'Choose…' : `Automatic: ${columns[role] ?? 'none'}`
  }
  const asOption = (name: string): Choice => ({ value: name, label: name })
  return (
    <div className="experiment-fields">
      {isText && <Setting form={form} at={['encoding']} label="Encoding" automatic="UTF-8" options={encodings} />}
      {(sheets.length > 1 || form.draft.sheet !== undefined) && (
        <Setting form={form} at={['sheet']} label="Sheet" automatic="Automatic" options={sheets.map(asOption)} />
      )}
      {shown.map((role) => (
        <Setting
          key={role}
          form={form}
          at={['columns', role]}
          label={roleLabels[role]}
          automatic={automaticFor(role)}
          hint={rivals[role] && `It could be ${rivals[role].map((name) => `“${name}”`).join(' or ')}.`}
          options={names.map(asOption)}
          none={role === 'output' || role === 'messages' ? undefined : 'No column'}
        />
      ))}
    </div>
  )
}

interface SettingProps {
  form: Form
  at: Path
  label: string
  hint?: string
  /** What it is called to leave the key out. */
  automatic: string
  /** What null is called, where the key may be null. */
  none?: string
  options: Choice[]
}

/** Options hold JSON, since a column may be called anything. */
function Setting({ form, at, label, hint, automatic, none, options }: SettingProps): ReactNode {
  const value = valueAt(form.draft, at)
  const unlisted = typeof value === 'string' && !options.some((option) => option.value === value)
  const named = [...options, ...(unlisted ? [{ value, label: value }] : [])]
  return (
    <Select
      label={label}
      hint={hint}
      value={JSON.stringify(value) ?? ''}
      options={[
        { value: '', label: automatic },
        ...named.map((option) => ({ ...option, value: JSON.stringify(option.value) })),
        ...(none ? [{ value: 'null', label: none }] : []),
      ]}
      onChange={(json) => form.onChange(withValue(form.draft, at, json ? JSON.parse(json) : undefined) as Draft)}
    />
  )
}
