import { existsSync } from 'node:fs'
import path from 'node:path'
import { packageFolder } from '../../src-main/foundation/locations.ts'

export const sharedPath = (...parts: string[]) => path.join(packageFolder, '..', 'shared', ...parts)

/** For `test.skipIf`. In CI nothing is skipped: a missing folder fails the tests that need it. */
export const withoutShared = !existsSync(sharedPath('data')) && !process.env.CI
