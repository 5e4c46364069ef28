import type { ReactNode } from 'react'
import { Link, useLocation } from 'wouter'

/** Links to a screen's parts. The current one has the longest path that the location starts with. */
export function Tabs({ label, tabs }: { label: string; tabs: { href: string; title: string }[] }): ReactNode {
  const [location] = useLocation()
  const pathOf = (href: string): string => href.split('?')[0]
  const [current] = tabs
    .filter(({ href }) => `${location}/`.startsWith(`${pathOf(href)}/`))
    .toSorted((a, b) => pathOf(b.href).length - pathOf(a.href).length)
  return (
    <nav className="tabs" aria-label={label}>
      {tabs.map((tab) => (
        <Link key={tab.title} href={tab.href} aria-current={tab === current ? 'page' : undefined}>
          {tab.title}
        </Link>
      ))}
    </nav>
  )
}
