/** The Node that is to run Persona Lab: the packaged one, or this one. Throws if neither will do. */
export function findNode(): string
