import { BookOpen } from 'lucide-react'
import type { ReactNode } from 'react'
import { useListed } from '../frame/address.ts'
import { Button } from './Button.tsx'

/** Whether the reader wants the paper's own figures in the report, and the button that asks for them. */
export function usePaperToggle(): [published: true | undefined, button: ReactNode] {
  const [isShown, show] = useListed('published', 'figures')
  return [
    isShown || undefined,
    <Button key="paper" icon={BookOpen} onClick={() => show(!isShown)}>
      {isShown ? "Hide the paper's figures" : "Show the paper's figures"}
    </Button>,
  ]
}
