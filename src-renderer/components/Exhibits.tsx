import { X } from 'lucide-react'
import { useEffect, useId, useRef, type ReactNode } from 'react'
import type { Exhibit, Quote } from '../../src-main/figures/types.ts'
import { rememberedScroll } from '../frame/scroll.ts'
import { Button } from './Button.tsx'

interface ExhibitsProps {
  title: string
  exhibits: Exhibit[]
  onClose: () => void
}

/** Takes the focus as it opens, and comes into view unless the reader is returning to another place. */
export function Exhibits({ title, exhibits, onClose }: ExhibitsProps): ReactNode {
  const heading = useRef<HTMLHeadingElement>(null)
  const headingId = useId()
  useEffect(() => {
    heading.current!.focus({ preventScroll: true })
    if (rememberedScroll() === undefined) heading.current!.scrollIntoView({ block: 'center' })
  }, [])
  return (
    <section className="exhibits stack" aria-labelledby={headingId}>
      <div className="row">
        <h3 id={headingId} ref={heading} tabIndex={-1}>
          {title}
        </h3>
        <Button className="push" variant="ghost" icon={X} onClick={onClose}>
          Hide
        </Button>
      </div>
      {exhibits.map((exhibit, index) => (
        <ExhibitView key={index} exhibit={exhibit} />
      ))}
    </section>
  )
}

/** `below` adds something under each judged text. */
export function ExhibitView({
  exhibit: { title, context, judged },
  below,
}: {
  exhibit: Exhibit
  below?(side: number): ReactNode
}): ReactNode {
  return (
    <article className="exhibit">
      <h4>{title}</h4>
      {context.map((quote, at) => (
        <Quoted key={at} {...quote} />
      ))}
      <div className="exhibit-judged">
        {judged.map((quote, at) => (
          <Quoted key={at} {...quote}>
            {below?.(at)}
          </Quoted>
        ))}
      </div>
    </article>
  )
}

function Quoted({ label, text, verdict, children }: Quote & { verdict?: string; children?: ReactNode }): ReactNode {
  return (
    <div>
      <p className="muted small">{label}</p>
      <p className="prose">{text}</p>
      {verdict && <p className="exhibit-verdict prose small">{verdict}</p>}
      {children}
    </div>
  )
}
