import type { Command } from 'commander'
import { openCommand } from './open.ts'
import { serveCommand } from './serve.ts'
import { inspectCommand } from './inspect.ts'

export const commands: ((program: Command) => void)[] = [inspectCommand, openCommand, serveCommand]
