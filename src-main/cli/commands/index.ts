import type { Command } from 'commander'
import { serveCommand } from './serve.ts'

export const commands: ((program: Command) => void)[] = [serveCommand]
