import type { ReactNode } from 'react'
import type { Profile } from './place.ts'

export interface SheetRow {
  title: string
  cell(profile: Profile): ReactNode
  /** Marks the row when two profiles are compared. */
  differs?(a: Profile, b: Profile): boolean
}

/** Facts down the side, and a column for each of one or two profiles. */
export function Sheet({
  caption,
  rows,
  profiles,
}: {
  caption?: string
  rows: SheetRow[]
  profiles: Profile[]
}): ReactNode {
  const [first, second] = profiles
  return (
    <table className="profiles-sheet">
      {caption && <caption>{caption}</caption>}
      <tbody>
        {rows.map(({ title, cell, differs }) => {
          const isMarked = second && differs?.(first, second)
          return (
            <tr key={title} className={isMarked ? 'profiles-differs' : undefined}>
              <th scope="row">
                {title}
                {isMarked && <span className="visually-hidden"> (differs)</span>}
              </th>
              {profiles.map((profile, index) => (
                <td key={index}>
                  {second && <span className="visually-hidden">{profile.name}: </span>}
                  {cell(profile) || <span className="muted">–</span>}
                </td>
              ))}
            </tr>
          )
        })}
      </tbody>
    </table>
  )
}
