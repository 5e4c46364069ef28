import * as Dropdown from '@radix-ui/react-dropdown-menu'
import { Ellipsis, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from './Button.tsx'
import { reportFailure } from './notices.tsx'

export interface MenuItem {
  label: string
  icon?: LucideIcon
  danger?: boolean
  disabled?: boolean
  /** A rejection is shown as a notice. */
  onSelect: () => unknown
}

interface MenuProps {
  label: string
  items: MenuItem[]
  icon?: LucideIcon
  /** Shows the label beside the icon. */
  showLabel?: boolean
}

export function Menu({ label, items, icon = Ellipsis, showLabel }: MenuProps): ReactNode {
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger asChild>
        <Button icon={icon} variant={showLabel ? 'secondary' : 'ghost'} aria-label={label}>
          {showLabel && label}
        </Button>
      </Dropdown.Trigger>
      <Dropdown.Content className="menu" align="end" sideOffset={4} collisionPadding={8}>
        {items.map(({ label, icon: Icon, danger, disabled, onSelect }) => (
          <Dropdown.Item
            key={label}
            className={danger ? 'menu-item menu-danger' : 'menu-item'}
            disabled={disabled}
            onSelect={() => void Promise.resolve().then(onSelect).catch(reportFailure)}
          >
            {Icon && <Icon />} {label}
          </Dropdown.Item>
        ))}
      </Dropdown.Content>
    </Dropdown.Root>
  )
}
