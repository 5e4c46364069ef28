import { Plus, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { useRoute, type OutputOf } from '../../api.ts'
import { Button } from '../../components/Button.tsx'
import { Card } from '../../components/Card.tsx'
import { Checkbox } from '../../components/fields.tsx'
import { GroupError } from '../../components/Form.tsx'
import { Menu } from '../../components/Menu.tsx'
import { Loaded } from '../../components/states.tsx'
import { entriesOf, valueAt, type Draft } from './draft.ts'
import { ChooseModule, ModuleEntry } from './ModuleEntry.tsx'
import { SpecCheckbox, SpecNumber, SpecSelect, SpecText, type Form } from './spec-fields.tsx'

type Method = OutputOf<'methods.list'>[number]

interface Option {
  key: string
  type?: string
  /** A switch may have none, and is then off. Null leaves a number to the method. */
  default?: unknown
  enum?: string[]
  /** What an empty field means. */
  empty?: string
  /** The value that a new variant starts with. */
  start?: number
}

export function MethodsCard({ form }: { form: Form }): ReactNode {
  return <Loaded query={useRoute('methods.list', {})}>{(methods) => <Methods form={form} methods={methods} />}</Loaded>
}

function Methods({ form, methods }: { form: Form; methods: Method[] }): ReactNode {
  const methodOf = (entry: Draft): Method => methods.find(({ name }) => name === entry.name)!
  const chosen = entriesOf(form.draft.methods ?? valueAt(form.defaults, ['methods']), 'name').map(flattened)
  const set = (entries: Draft[]): void =>
    form.onChange({ ...form.draft, methods: entries.map((entry) => (isPlain(entry) ? entry.name : entry)) })
  const data = entriesOf(form.draft.data, 'file')
  const unsuited = ({ needs }: Method): boolean =>
    data.some((entry) => (needs === 'bank' ? entry.file : needs === 'live' && entry.bank))

  const ablations = methods.flatMap((method) =>
    optionsOf(method).flatMap((option) =>
      alternativesOf(option).map((value) => ({
        label: `${method.name}, ${inWords(option.key).toLowerCase()}${isNumber(option) ? '…' : `: ${value === false ? 'off' : value === true ? 'on' : value}`}`,
        disabled:
          !isNumber(option) &&
          chosen.some((entry) => JSON.stringify(entry) === JSON.stringify({ name: method.name, [option.key]: value })),
        onSelect: () => set([...chosen, { name: method.name, [option.key]: value }]),
      })),
    ),
  )
  return (
    <Card
      title="Methods"
      actions={
        <>
          <ChooseModule kind="method" onChoose={(entry) => set([...chosen, entry])}>
            Add your own…
          </ChooseModule>
          <Menu label="Add ablation" icon={Plus} showLabel items={ablations} />
        </>
      }
    >
      <div className="experiment-methods">
        {methods.map((method) => {
          const others = chosen.filter((entry) => !(isPlain(entry) && entry.name === method.name))
          const checked = others.length < chosen.length
          return (
            <Checkbox
              key={method.name}
              label={method.name}
              hint={method.summary}
              checked={checked}
              disabled={!checked && unsuited(method)}
              onChange={(on) => set(on ? [...chosen, { name: method.name }] : others)}
            />
          )
        })}
      </div>
      {chosen.map((entry, index) =>
        'module' in entry ? (
          <ModuleEntry
            key={index}
            kind="method"
            form={{
              draft: entry,
              path: `methods.${index}`,
              defaults: {},
              onChange: (changed) => set(chosen.with(index, changed)),
            }}
            onRemove={() => set(chosen.toSpliced(index, 1))}
          />
        ) : (
          !isPlain(entry) && (
            <Variant
              key={index}
              method={methodOf(entry)}
              entry={entry}
              path={`methods.${index}`}
              // An emptied variant must not turn into the plain method while it is being edited.
              onChange={(changed) =>
                set(chosen.with(index, isPlain(changed) ? { ...changed, ...defaultsOf(methodOf(entry)) } : changed))
              }
              onRemove={() => set(chosen.toSpliced(index, 1))}
            />
          )
        ),
      )}
      <GroupError path="methods" value={chosen} />
    </Card>
  )
}

interface VariantProps {
  method: Method
  entry: Draft
  path: string
  onChange: (entry: Draft) => void
  onRemove: () => void
}

function Variant({ method, entry, path, onChange, onRemove }: VariantProps): ReactNode {
  const form = { draft: entry, path, defaults: defaultsOf(method), onChange }
  const options = optionsOf(method).map((option) => ({
    ...option,
    field: { form, at: option.key, label: inWords(option.key) },
  }))
  const switches = options.filter((option) => option.type === 'boolean')
  return (
    <div className="experiment-entry stack" role="group" aria-label={`Variant of ${method.name}`}>
      <div className="experiment-entry-head">
        <strong>Variant of {method.name}</strong>
        <Button className="push" variant="ghost" icon={X} aria-label="Remove variant" onClick={onRemove} />
      </div>
      <div className="experiment-fields">
        <SpecText form={form} at="label" label="Label" empty="Automatic" />
        {options.map(({ key, field, ...option }) =>
          option.enum ? (
            <SpecSelect key={key} {...field} options={option.enum} />
          ) : (
            isNumber(option) && (
              <SpecNumber
                key={key}
                {...field}
                empty={option.default === null ? (option.empty ?? 'Automatic') : undefined}
              />
            )
          ),
        )}
      </div>
      {switches.length > 0 && (
        <div className="experiment-options">
          {switches.map(({ key, field }) => (
            <SpecCheckbox key={key} {...field} />
          ))}
        </div>
      )}
      <GroupError path={path} value={entry} />
    </div>
  )
}

function optionsOf(method: Method): Option[] {
  return Object.entries(method.options.properties ?? {}).map(([key, schema]) => ({
    ...(schema as Omit<Option, 'key'>),
    key,
  }))
}

function defaultsOf(method: Method): Draft {
  return Object.fromEntries(optionsOf(method).map((option) => [option.key, option.default]))
}

function isNumber(option: Omit<Option, 'key'>): boolean {
  return option.type !== 'boolean' && !option.enum
}

function alternativesOf(option: Option): unknown[] {
  if (option.type === 'boolean') return [!option.default]
  return option.enum?.filter((value) => value !== option.default) ?? [option.start ?? option.default]
}

/** An entry may nest its options, or have them beside its name. */
function flattened({ options, ...entry }: Draft): Draft {
  return { ...entry, ...(options as Draft | undefined), ...entry }
}

function isPlain(entry: Draft): boolean {
  return Object.keys(entry).length === 1 && 'name' in entry
}

function inWords(key: string): string {
  return key[0].toUpperCase() + key.slice(1).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
}
