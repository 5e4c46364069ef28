import { leastIndex } from 'd3'
import { useLayoutEffect, useMemo, useRef, useState, type KeyboardEvent, type MouseEvent, type ReactNode } from 'react'
import { drawFigure } from '../../src-main/figures/draw.ts'
import { seriesKey, type Target } from '../../src-main/figures/kinds/drawing.ts'
import type { Figure, Selection } from '../../src-main/figures/types.ts'
import './results.css'

const reach = 36

/** The drawing, with the nearest mark under the pointer or the arrow keys. A click or Enter opens that mark. */
export function FigureCanvas({
  figure,
  onSelect,
}: {
  figure: Figure
  onSelect?: (selection: Selection) => void
}): ReactNode {
  const holder = useRef<HTMLDivElement>(null)
  const [width, setWidth] = useState(0)
  const [current, setCurrent] = useState(-1)
  const drawn = useMemo(() => (width > 0 ? drawFigure(figure, document, width) : undefined), [figure, width])
  const targets = drawn?.targets ?? []
  const target: Target | undefined = targets[current]
  const opens = Boolean(onSelect && target?.selection)

  useLayoutEffect(() => {
    const element = holder.current!
    const measure = (): void => setWidth(element.clientWidth)
    const observer = new ResizeObserver(measure)
    observer.observe(element)
    measure()
    return () => observer.disconnect()
  }, [])
  useLayoutEffect(() => void (drawn && holder.current!.replaceChildren(drawn.svg)), [drawn])
  useLayoutEffect(() => {
    for (const mark of drawn?.svg.querySelectorAll<SVGElement>('[data-series]') ?? []) {
      mark.classList.toggle('figure-behind', target !== undefined && mark.dataset.series !== seriesKey(target.series))
    }
  }, [drawn, target])

  function nearest(event: MouseEvent): number {
    const box = holder.current!.getBoundingClientRect()
    const [x, y] = [event.clientX - box.left, event.clientY - box.top]
    const distances = targets.map((mark) => {
      const ends = [mark.x, mark.fromX ?? mark.x]
      return Math.hypot(Math.max(0, Math.min(...ends) - x, x - Math.max(...ends)), mark.y - y)
    })
    const index = leastIndex(distances) ?? -1
    return distances[index] <= reach ? index : -1
  }
  function open(mark: Target | undefined): void {
    if (mark?.selection) onSelect?.(mark.selection)
  }
  function press(event: KeyboardEvent): void {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key]
    const changesLine = figure.kind === 'lines' && (event.key === 'ArrowUp' || event.key === 'ArrowDown')
    if (event.key === 'Enter' || event.key === ' ') open(target)
    else if (step === undefined) return
    else if (!target) setCurrent(0)
    else {
      const order = [...targets.keys()].filter((index) => !changesLine || targets[index].x === target.x)
      if (changesLine) order.sort((a, b) => targets[a].y - targets[b].y)
      setCurrent(order.at((order.indexOf(current) + step) % order.length)!)
    }
    event.preventDefault()
  }

  return (
    <div
      className="figure"
      role="application"
      aria-roledescription="figure"
      aria-label={`${figure.title}. Arrow keys move between marks${onSelect ? ', and Enter opens one' : ''}.`}
      tabIndex={0}
      style={{ cursor: opens ? 'pointer' : undefined }}
      onPointerMove={(event) => setCurrent(nearest(event))}
      onPointerLeave={() => setCurrent(-1)}
      onBlur={() => setCurrent(-1)}
      onClick={(event) => open(targets[nearest(event)])}
      onKeyDown={press}
    >
      <div ref={holder} aria-hidden />
      <div role="status">
        {target && (
          <div className="figure-pointer" style={{ left: target.x, top: target.y }}>
            <div className={`figure-tip ${target.x > width / 2 ? 'figure-tip-left' : ''}`}>
              <strong>{target.title}</strong>
              <div className="number">{target.detail}</div>
              {opens && <div className="muted">Click to open</div>}
            </div>
          </div>
        )}
      </div>
    </div>
  )
}
