/** The user can mend this: the message names the file, the field and the next step. Exit status 2. */
export class InputError extends Error {
  override name = 'InputError'
}

/** The machine got in the way (server down, model changed, disk full). A run pauses on it and can be resumed. */
export class Interruption extends Error {
  override name = 'Interruption'
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
