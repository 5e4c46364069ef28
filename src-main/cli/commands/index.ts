import type { Command } from 'commander'
import { openCommand } from './open.ts'
import { serveCommand } from './serve.ts'

export const commands: ((program: Command) => void)[] = [openCommand, serveCommand]
