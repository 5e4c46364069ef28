import { InputError } from '../foundation/errors.ts'

/**
 * Decides whether a request is meant for the participant who is seated. The lab's own windows name theirs. A program
 * may name nobody, and then means the person whom it was last shown. That is refused once a window serves another.
 */
export interface Callers {
  /** Notes that a caller was shown the seated participant. */
  shown(seated: string, named: string | undefined): void
  /** Throws unless the request is for the seated participant. */
  admit(seated: string, named: string | undefined): void
}

export function trackCallers(): Callers {
  let lastNamed: string | undefined
  let lastImplied: string | undefined

  function shown(seated: string, named: string | undefined): void {
    if (named === undefined) lastImplied = seated
    else lastNamed = named
    // Until a second person is seated, nobody else can be meant.
    lastImplied ??= seated
  }

  return {
    shown,
    admit(seated, named) {
      if (named !== undefined && named !== seated)
        throw new InputError('That participant is no longer seated, so nothing was changed.')
      if (named === undefined && lastNamed === seated && lastImplied !== seated) {
        throw new InputError(
          'Another participant has been seated, and this request names nobody, so nothing was changed. Add their "code".',
        )
      }
      shown(seated, named)
    },
  }
}
