import {
  createContext,
  use,
  useCallback,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
  type ComponentProps,
  type ReactNode,
} from 'react'
import type { FieldProblem } from '../../src-main/foundation/field-errors.ts'
import { RouteError } from '../api.ts'

interface FormState {
  error: unknown
  /** Those of the fields on screen. */
  paths: string[]
  /** Returns the function that takes the path back. */
  register(path: string): () => void
}

const FormContext = createContext<FormState>({ error: null, paths: [], register: () => () => {} })

interface FormProps extends Omit<ComponentProps<'form'>, 'onSubmit'> {
  /** The `error` of the action that the form sends. With it, the engine checks the fields, and the browser does not. */
  error?: unknown
  onSubmit?: () => void
}

/** Shows each problem of a refused request at the field with its `path`. A `<Failed>` inside shows the rest. */
export function Form({ error, onSubmit, ...rest }: FormProps): ReactNode {
  const form = useRef<HTMLFormElement>(null)
  const wasSent = useRef(false)
  const [paths, setPaths] = useState<string[]>([])
  const register = useCallback((path: string) => {
    setPaths((before) => [...before, path])
    return () => setPaths((before) => before.toSpliced(before.indexOf(path), 1))
  }, [])
  useEffect(() => {
    // A form that is checked while it is typed in must leave the cursor where it is.
    if (error && wasSent.current) reveal(form.current!.querySelector('[aria-invalid=true], .field-error'))
    if (error) wasSent.current = false
  }, [error])
  return (
    <FormContext value={{ error, paths, register }}>
      <form
        ref={form}
        noValidate={error !== undefined}
        {...rest}
        onSubmit={(event) => {
          event.preventDefault()
          // A number field hides what is no number, which would pass for an empty field.
          const unreadable = [...event.currentTarget.querySelectorAll('input')].find((input) => input.validity.badInput)
          if (unreadable) return reveal(unreadable)
          wasSent.current = true
          onSubmit?.()
        }}
      />
    </FormContext>
  )
}

/** What the engine said of the value at `path`, or of any part of it that has no field. It goes once `value` changes. */
export function useFieldError(path: string | undefined, value: unknown): string | undefined {
  const { error, paths, register } = use(FormContext)
  useLayoutEffect(() => (path === undefined ? undefined : register(path)), [path, register])
  const [refused, setRefused] = useState({ error, value })
  if (refused.error !== error) setRefused({ error, value })
  if (path === undefined || refused.value !== value) return undefined
  const messages = problemsOf(error).flatMap((problem) => (placeOf(problem, paths) === path ? problem.message : []))
  return [...new Set(messages)].join(' ') || undefined
}

/** The problems of `error` that no field of the form shows. Null if its fields show none, so that all is left to say. */
export function useUnplacedProblems(error: unknown): FieldProblem[] | null {
  const form = use(FormContext)
  const problems = form.error === error ? problemsOf(error) : []
  const unplaced = problems.filter((problem) => placeOf(problem, form.paths) === undefined)
  return unplaced.length === problems.length ? null : unplaced
}

/** For a list or a group, which is no single field. */
export function GroupError({ path, value }: { path: string; value: unknown }): ReactNode {
  const message = useFieldError(path, JSON.stringify(value))
  return message && <FieldMessage>{message}</FieldMessage>
}

export function FieldMessage({ id, children }: { id?: string; children: string }): ReactNode {
  return (
    <div id={id} className="field-error small" role="alert">
      {children}
    </div>
  )
}

function problemsOf(error: unknown): FieldProblem[] {
  return error instanceof RouteError ? error.fields : []
}

/** The nearest field that holds the problem's value. */
function placeOf({ path }: FieldProblem, paths: string[]): string | undefined {
  return paths.filter((field) => `${path}.`.startsWith(`${field}.`)).toSorted((a, b) => b.length - a.length)[0]
}

function reveal(element: HTMLElement | null): void {
  element?.closest('details')?.setAttribute('open', '')
  element?.focus({ preventScroll: true })
  element?.scrollIntoView({ block: 'center' })
}
