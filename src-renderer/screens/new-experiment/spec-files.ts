import { slug } from '../../../src-main/figures/format.ts'
import { call } from '../../api.ts'
import { notify } from '../../components/notices.tsx'
import { navigate } from '../../frame/hash-location.ts'
import { pickFile, pickSavePath } from '../../host.ts'
import { editDraft } from './draft-store.ts'
import type { Draft } from './draft.ts'

export function startFrom(spec: unknown): void {
  editDraft(spec as Draft)
  navigate('/new')
}

export async function openSpec(): Promise<void> {
  const path = await pickFile({ title: 'Open a spec', extensions: ['yaml', 'yml', 'json'] })
  if (path) startFrom(await call('specs.load', { path }))
}

export async function saveSpec(draft: Draft): Promise<void> {
  const spec = await call('specs.check', { spec: draft })
  const path = await pickSavePath(`${slug(spec.name ?? 'experiment')}.yaml`)
  if (!path) return
  await call('specs.save', { path, spec: draft })
  notify(`Saved ${path}`)
}
