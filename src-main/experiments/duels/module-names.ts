// A stored method or judge that is a module has a prefix, so that it never passes for a built-in one of the same name.
const prefix = 'module:'

export function storedName(moduleName: string): string {
  return prefix + moduleName
}

/** Undefined for a built-in method or judge. */
export function moduleNameIn(stored: string): string | undefined {
  return stored.startsWith(prefix) ? stored.slice(prefix.length) : undefined
}
