import { useEffect, useRef } from 'react'
import { queryClient } from '../api.ts'
import { notify, reportFailure } from '../components/notices.tsx'
import { openSpec } from '../screens/new-experiment/spec-files.ts'
import { importRun } from '../screens/runs/run-commands.ts'
import { isActive, useRuns } from '../screens/runs/run-list.ts'
import { bridge } from '../transport.ts'
import { navigate } from './hash-location.ts'

/** Acts on the native menu, on the engine's crashes, and on the one shortcut that a browser has too. */
export function useShellEvents(showGoTo: (shown: boolean) => void): void {
  useEffect(() => {
    const commands = {
      'import-run': () => importRun().catch(reportFailure),
      'open-spec': () => openSpec().catch(reportFailure),
      'go-to': () => showGoTo(true),
      back: () => history.back(),
      forward: () => history.forward(),
    }
    const stopListening = bridge?.listen((event) => {
      if (event.type === 'navigate') return navigate(event.path)
      if (event.type === 'command') return void commands[event.command]()
      notify(
        `The engine stopped unexpectedly (${event.ending}) and was restarted. Nothing stored is lost. Resume any paused run from Runs.`,
        'warning',
      )
      void queryClient.invalidateQueries()
    })
    function onKey(event: KeyboardEvent): void {
      if (event.key !== 'k' || !(event.ctrlKey || event.metaKey)) return
      event.preventDefault()
      showGoTo(true)
    }
    addEventListener('keydown', onKey)
    return () => {
      stopListening?.()
      removeEventListener('keydown', onKey)
    }
  }, [showGoTo])
}

export function useRunEndNotices(): void {
  const runs = useRuns().data
  const active = useRef(new Set<string>())
  useEffect(() => {
    for (const { id, name, status } of runs ?? []) {
      if (!active.current.has(id)) continue
      if (status === 'finished') notify(`“${name}” has finished.`)
      if (status === 'failed') notify(`“${name}” has failed.`, 'danger')
      if (status === 'paused') notify(`“${name}” has paused.`, 'neutral')
    }
    active.current = new Set(runs?.filter(isActive).map(({ id }) => id))
  }, [runs])
}
