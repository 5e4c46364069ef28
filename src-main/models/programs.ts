import which from 'which'

export function findProgram(name: string): string | undefined {
  return which.sync(name, { nothrow: true }) ?? undefined
}
