import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'
import { z } from 'zod'
import { editableSpec } from '../runs/editable-spec.ts'
import { allKinds } from '../runs/kinds.ts'
import { shippedPrompts } from '../runs/own-prompts.ts'
import { parseSpec } from '../runs/spec.ts'
import type { Lab } from '../store/lab.ts'
import { getRun } from '../store/runs.ts'
import { nothing, route } from '../foundation/route.ts'

export function formRoutes(lab: Lab) {
  return {
    /** The least spec of each kind with its defaults filled in, for a form to show in its empty fields. */
    'specs.defaults': route(nothing, () =>
      Object.fromEntries(
        allKinds.flatMap(({ name, formSpec }) =>
          formSpec ? [[name, parseSpec({ kind: name, ...formSpec }, 'The defaults')]] : [],
        ),
      ),
    ),
    'prompts.list': route(nothing, shippedPrompts),
    'specs.ofRun': route(z.object({ id: z.string() }), ({ id }) => editableSpec(getRun(lab.db, id))),
    /** What a path typed or pasted in a browser means on this machine. */
    'paths.resolve': route(z.object({ typed: z.string().min(1) }), ({ typed }) => {
      const resolved = path.resolve(typed.replace(/^(["'])(.+)\1$/, '$2').replace(/^~(?=[/\\]|$)/, homedir()))
      return { path: resolved, exists: existsSync(resolved) }
    }),
  }
}
