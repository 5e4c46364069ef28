import { readFile } from 'node:fs/promises'
import path from 'node:path'
import { protocol, session, type Session } from 'electron'
import { contentPolicy } from '../foundation/content-policy.ts'
import { packageFolder } from '../foundation/locations.ts'

export const pageUrl = 'app://lab/index.html'

const mediaTypes: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.ttf': 'font/ttf',
  '.woff2': 'font/woff2',
}

/** Must be called before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: 'app', privileges: { standard: true, secure: true } }])
}

/** Lives in memory, grants no permission, and can load nothing but the page's own files. */
export function createPageSession(name: string): Session {
  const created = session.fromPartition(name, { cache: false })
  for (const each of [created, session.defaultSession]) {
    // Spellcheck would download its dictionaries from Google (electron#22995).
    each.setSpellCheckerEnabled(false)
    each.setSpellCheckerLanguages([])
  }
  created.setPermissionRequestHandler((_contents, _permission, answer) => answer(false))
  created.setPermissionCheckHandler(() => false)
  created.webRequest.onBeforeRequest(({ url }, answer) => answer({ cancel: !/^(app|blob|data):/.test(url) }))
  created.protocol.handle('app', async ({ url }) => {
    // A parsed URL's path has no ".." left, and it is not decoded, so it stays inside the folder.
    const file = path.join(packageFolder, 'out', 'renderer', new URL(url).pathname)
    const headers = { 'Content-Type': mediaTypes[path.extname(file)], 'Content-Security-Policy': contentPolicy }
    return new Response(await readFile(file), { headers })
  })
  return created
}
