import PQueue from 'p-queue'
import { useEffect, useState } from 'react'

interface VaultDraft<Value> {
  value: Value
  set(value: Value): void
  /** For the reader, while the latest change has not reached the engine. */
  warning: string | undefined
}

/** A person's unsent text, which the engine keeps across a reload, so that none of it enters the browser's storage. */
export function useVaultDraft<Value>(stored: Value, save: (value: Value) => Promise<unknown>): VaultDraft<Value> {
  const [typed, setTyped] = useState<Value>()
  const [hasFailed, setFailed] = useState(false)
  // One save at a time keeps them in order, and only the latest change waits.
  const [saves] = useState(() => new PQueue({ concurrency: 1 }))
  useEffect(() => {
    const flush = (): void => void Object.assign(saves, { concurrency: 2 })
    addEventListener('beforeunload', flush)
    return () => removeEventListener('beforeunload', flush)
  }, [saves])
  return {
    value: typed ?? stored,
    set(value) {
      setTyped(value)
      saves.clear()
      saves
        .add(() => save(value))
        .then(
          () => setFailed(false),
          () => setFailed(true),
        )
    },
    warning: hasFailed ? 'Your latest changes are not saved yet, and a reload would lose them.' : undefined,
  }
}
