import type { ReactNode } from 'react'
import { fieldOf, SpecCheckbox, SpecNumber, type Form } from './spec-fields.tsx'

/** A spec's `thinking`. `roles` holds the title of each role that the run has. One that is switched on stays in sight. */
export function ThinkingFields({ form, roles }: { form: Form; roles: Record<string, string | false> }): ReactNode {
  const isOn = (role: string): boolean => fieldOf(form, `thinking.${role}`).value === true
  const shown = Object.entries(roles).filter(([role, title]) => title || isOn(role))
  return (
    shown.length > 0 && (
      <>
        <div className="experiment-options">
          {shown.map(([role, title]) => (
            <SpecCheckbox key={role} form={form} at={`thinking.${role}`} label={`${title || role} thinks first`} />
          ))}
        </div>
        {shown.some(([role]) => isOn(role)) && (
          <div className="experiment-fields">
            <SpecNumber form={form} at="thinking.tokens" label="Tokens for thinking" empty="1024" />
          </div>
        )}
      </>
    )
  )
}
