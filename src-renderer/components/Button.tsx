import { LoaderCircle, type LucideIcon } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'
import { Link } from 'wouter'

interface Look {
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger'
  icon?: LucideIcon
}

/** A button with an icon alone needs an `aria-label`. */
export function Button({
  variant = 'secondary',
  icon: Icon,
  busy,
  disabled,
  className = '',
  children,
  ...rest
}: Look & ComponentProps<'button'> & { busy?: boolean }): ReactNode {
  return (
    <button
      type="button"
      className={`button button-${variant} ${children ? '' : 'button-icon'} ${className}`}
      title={rest['aria-label']}
      disabled={disabled || busy}
      {...rest}
    >
      {busy ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </button>
  )
}

export function LinkButton({
  variant = 'secondary',
  icon: Icon,
  href,
  children,
}: Look & { href: string; children: ReactNode }): ReactNode {
  return (
    <Link href={href} className={`button button-${variant}`}>
      {Icon && <Icon />}
      {children}
    </Link>
  )
}
