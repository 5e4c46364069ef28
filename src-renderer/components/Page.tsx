import { ChevronLeft } from 'lucide-react'
import { useEffect, type ReactNode } from 'react'
import { Link } from 'wouter'

interface PageProps {
  title: string
  description?: ReactNode
  actions?: ReactNode
  back?: { href: string; label: string }
  children?: ReactNode
}

export function Page({ title, description, actions, back, children }: PageProps): ReactNode {
  useEffect(() => void (document.title = `${title} · Persona Lab`), [title])
  return (
    <div className="page">
      <header className="page-header">
        <div className="page-heading">
          {back && (
            <Link className="page-back" href={back.href}>
              <ChevronLeft /> {back.label}
            </Link>
          )}
          <h1>{title}</h1>
          {description && <div className="muted">{description}</div>}
        </div>
        {actions && <div className="row page-actions">{actions}</div>}
      </header>
      {children}
    </div>
  )
}
