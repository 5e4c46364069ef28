import type { OutputOf } from '../../api.ts'

export type OpenVault = Extract<OutputOf<'personal.view'>, { state: 'open' }>

export type Vault = OpenVault['vault']
