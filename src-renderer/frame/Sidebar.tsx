import type { ReactNode } from 'react'
import { Link, useLocation } from 'wouter'
import logo from '../../resources/icons/icon.svg'
import { screens, type Screen } from '../screens.tsx'

const sections: Screen['section'][] = ['Lab', 'Explore', 'People', 'Machine']

export function Sidebar(): ReactNode {
  const [location] = useLocation()
  return (
    <nav className="sidebar" aria-label="Main">
      <div className="sidebar-brand">
        <img src={logo} alt="" width={22} height={22} />
        Persona Lab
      </div>
      {sections.map((section) => {
        const entries = screens.filter((screen) => screen.section === section)
        return (
          <div key={section} className="sidebar-section">
            {section !== 'Lab' && entries.length > 0 && <div className="sidebar-heading">{section}</div>}
            {entries.map(({ path, title, icon: Icon }) => (
              <Link
                key={path}
                href={path}
                className="sidebar-link"
                aria-current={location === path || location.startsWith(`${path}/`) ? 'page' : undefined}
              >
                <Icon /> {title}
              </Link>
            ))}
          </div>
        )
      })}
    </nav>
  )
}
