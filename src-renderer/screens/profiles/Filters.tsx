import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { useLocation } from 'wouter'
import type { OutputOf } from '../../api.ts'
import { Select, TextField } from '../../components/fields.tsx'
import { usePlace } from './place.ts'

const types = [
  { value: '', label: 'Both types' },
  { value: 'Type: social', label: 'Social' },
  { value: 'Type: anti-social', label: 'Anti-social' },
]

const isType = (tag: string): boolean => tag.startsWith('Type: ')

export function Filters({ menus }: Pick<OutputOf<'cohorts.search'>, 'menus'>): ReactNode {
  const { filter, href } = usePlace()
  const [, navigate] = useLocation()
  const setTags = (tag: string[]): void => navigate(href(null, { tag }), { replace: true })
  const chips = filter.tags.filter((tag) => !isType(tag))
  return (
    <div className="stack" role="search">
      <div className="profiles-filters">
        <TextField
          type="search"
          label="Search profiles"
          hideLabel
          placeholder="Search names, lives and priors"
          maxLength={500}
          value={filter.text}
          onChange={(q) => navigate(href(null, { q }), { replace: true })}
        />
        <Select
          label="Type"
          hideLabel
          value={filter.tags.find(isType) ?? ''}
          options={types}
          onChange={(type) => setTags([type, ...chips])}
        />
        {menus.map(({ title, groups }) => (
          <select
            key={title}
            className="control"
            aria-label={title}
            value=""
            onChange={(event) => setTags([...filter.tags, event.target.value])}
          >
            <option value="">{title}</option>
            {groups.map((group) => (
              <optgroup key={group.title} label={group.title}>
                {group.tags.map((tag) => (
                  <option key={tag} value={tag}>
                    {tag.replace(`${title}: `, '')}
                  </option>
                ))}
              </optgroup>
            ))}
          </select>
        ))}
      </div>
      {chips.length > 0 && (
        <div className="row">
          {chips.map((tag) => (
            <button
              key={tag}
              type="button"
              className="badge tone-accent profiles-chip"
              aria-label={`Remove ${tag}`}
              onClick={() => setTags(filter.tags.filter((other) => other !== tag))}
            >
              {tag} <X />
            </button>
          ))}
        </div>
      )}
    </div>
  )
}
