import { slug } from '../../../src-main/figures/format.ts'
import { call } from '../../api.ts'
import { notify } from '../../components/notices.tsx'
import { navigate } from '../../frame/hash-location.ts'
import { pickFile, pickSavePath } from '../../host.ts'
import { replaceDraft } from './draft-store.ts'
import type { Draft } from './draft.ts'

export function startFrom(spec: unknown): void {
  replaceDraft(spec as Draft)
  navigate('/new')
}

export async function startFromRun({ id }: { id: string }): Promise<void> {
  startFrom(await call('specs.ofRun', { id }))
}

/** The other settings are inherited from the run. */
export async function startRescoring({ id, name }: { id: string; name: string }): Promise<void> {
  const { contextTokens } = (await call('specs.ofRun', { id })) as Draft
  startFrom({ kind: 'likebench', name: `${name}, scored again`, rescore: id, contextTokens })
}

export async function openSpec(): Promise<void> {
  const path = await pickFile({ title: 'Open a spec', extensions: ['yaml', 'yml', 'json'] })
  if (!path) return
  const spec = (await call('specs.load', { path })) as Draft
  if (spec.kind === 'judges')
    throw new Error('This spec measures judges. Use the Judges screen, or give the file to "persona-lab run".')
  startFrom(spec)
}

export async function saveSpec(draft: Draft): Promise<void> {
  const spec = await call('specs.check', { spec: draft })
  const path = await pickSavePath(`${slug(spec.name ?? 'experiment')}.yaml`)
  if (!path) return
  await call('specs.save', { path, spec: draft })
  notify(`Saved ${path}`)
}
