import { InputError } from '../foundation/errors.ts'

/**
 * Decides whether a request is meant for the current participant. The lab's own windows name theirs. A program
 * may name nobody, and then means the person whom it was last shown. That is refused once a window serves another.
 */
export interface Callers {
  /** Notes that a caller was shown the current participant. */
  shown(current: string, named: string | undefined): void
  /** Throws unless the request is for the current participant. */
  admit(current: string, named: string | undefined): void
}

export function trackCallers(): Callers {
  let lastNamed: string | undefined
  let lastImplied: string | undefined

  function shown(current: string, named: string | undefined): void {
    if (named === undefined) lastImplied = current
    else lastNamed = named
    // Until the lab is handed to a second person, nobody else can be meant.
    lastImplied ??= current
  }

  return {
    shown,
    admit(current, named) {
      if (named !== undefined && named !== current)
        throw new InputError('That participant is no longer the current one, so nothing was changed.')
      if (named === undefined && lastNamed === current && lastImplied !== current) {
        throw new InputError(
          'The lab has been handed to another participant, and this request names nobody, so nothing was changed. Add their "code".',
        )
      }
      shown(current, named)
    },
  }
}
