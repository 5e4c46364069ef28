import type { Moment } from '../../../store/conversations.ts'
import type { BuiltInSpec, History } from '../assistant-spec.ts'

export function historySetting(spec: BuiltInSpec): History {
  return ('history' in spec && spec.history) || 'all'
}

/** What goes with a message. The memory test counts as part of the last session. */
export function historyOf<Exchange extends { session: number }>(
  history: History,
  dialogue: readonly Exchange[],
  moment: Moment,
): readonly Exchange[] {
  if (history !== 'session') return history === 'all' ? dialogue : []
  const current = moment.session || dialogue.at(-1)?.session
  return dialogue.filter(({ session }) => session === current)
}
