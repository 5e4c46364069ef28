import { randomInt } from 'node:crypto'

/** No vowels, so that it spells nothing, and no characters that look alike on paper. */
const alphabet = 'BCDFGHJKMNPQRSTVWXZ23456789'

/** Such as "K7QM-2XHD". It says nothing of who the person is, or of when they came. */
export function newCode(): string {
  return normalCode(Array.from({ length: 8 }, () => alphabet[randomInt(alphabet.length)]).join(''))
}

/** A code as someone copied it from paper: in any case, with or without its hyphen. */
export function normalCode(typed: string): string {
  return typed
    .toUpperCase()
    .replace(/[\s\p{Pd}]/gu, '')
    .replace(/^.{4}/, '$&-')
}
