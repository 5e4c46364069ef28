import type { Command } from 'commander'

export const commands: ((program: Command) => void)[] = []
