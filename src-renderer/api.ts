import {
  keepPreviousData,
  QueryClient,
  useMutation,
  useQuery,
  type UseMutationResult,
  type UseQueryResult,
} from '@tanstack/react-query'
import { useState } from 'react'
import type { Fault } from '../src-main/api/dispatch.ts'
import type { InputOf, OutputOf, RouteName } from '../src-main/api/routes.ts'
import type { FieldProblem } from '../src-main/foundation/field-errors.ts'
import { send } from './transport.ts'

export type { InputOf, OutputOf, RouteName }

export class RouteError extends Error {
  readonly kind: Fault['kind']
  /** A `<Form>` shows these at their fields. */
  readonly fields: FieldProblem[]
  constructor({ kind, message, fields = [] }: Fault) {
    super(message)
    this.kind = kind
    this.fields = fields
  }
}

// The engine is on this machine, so calls go out even when the browser believes that it is offline.
export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: 'always', refetchOnWindowFocus: false },
    mutations: { networkMode: 'always' },
  },
})

export async function call<Name extends RouteName>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>> {
  const answer = await send(name, input)
  if (!answer.ok) throw new RouteError(answer.fault)
  return answer.value as OutputOf<Name>
}

export interface RouteOptions<Output> {
  enabled?: boolean
  /** Milliseconds between refreshes, or false. A function decides from the latest answer. */
  poll?: number | false | ((latest: Output | undefined) => number | false)
  /** Polls in a hidden tab too, and asks when the tab is shown, for what must leave the screen once it is stale. */
  watch?: boolean
  /** Asks again when this changes, such as a run's `updatedAt`, once the last answer has come. Implies `keepPrevious`. */
  version?: string | number
  /** Keeps the last answer on screen while the next input's loads. */
  keepPrevious?: boolean
  /** Milliseconds for which an answer is reused without asking again. 'static' also outlasts an action. */
  freshFor?: number | 'static'
}

/** Reads from a route. Show the result with `<Loaded>`. */
export function useRoute<Name extends RouteName>(
  name: Name,
  input: InputOf<Name>,
  {
    enabled,
    poll = false,
    watch = false,
    freshFor = 0,
    version,
    keepPrevious = version !== undefined,
  }: RouteOptions<OutputOf<Name>> = {},
): UseQueryResult<OutputOf<Name>> {
  // A report may take longer than its run takes to change. Asking at every change would never show one.
  const [asked, setAsked] = useState(version)
  const query = useQuery<OutputOf<Name>>({
    queryKey: [name, input, asked],
    queryFn: () => call(name, input),
    enabled,
    staleTime: freshFor,
    refetchInterval: ({ state }) => (typeof poll === 'function' ? poll(state.data) : poll),
    refetchIntervalInBackground: watch,
    refetchOnWindowFocus: watch,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    ...(version !== undefined && { gcTime: 10_000 }),
  })
  if (asked !== version && !query.isFetching) setAsked(version)
  return query
}

/** Calls a route that changes something, and then refreshes all that is on screen. */
export function useAction<Name extends RouteName>(name: Name): UseMutationResult<OutputOf<Name>, Error, InputOf<Name>> {
  return useMutation({
    mutationFn: (input: InputOf<Name>) => call(name, input),
    onSettled: () => void queryClient.invalidateQueries(),
  })
}
