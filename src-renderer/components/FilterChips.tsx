import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from './Button.tsx'

interface ChipProps {
  /** By their key in the address. Only those given as text are in force. */
  filters: Record<string, string | false | 0 | undefined>
  onRemove(key: string): void
}

/** The filters that have no picker, such as those that a row of a table set. */
export function FilterChips({ filters, onRemove }: ChipProps): ReactNode {
  return Object.entries(filters).map(
    ([key, label]) =>
      typeof label === 'string' && (
        <Button
          key={key}
          icon={X}
          className="filter-chip"
          title={label}
          aria-label={`Remove filter: ${label}`}
          onClick={() => onRemove(key)}
        >
          <span className="truncate">{label}</span>
        </Button>
      ),
  )
}
