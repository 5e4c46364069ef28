import { setFlagsFromString } from 'node:v8'

/**
 * For streaming, which makes much garbage and keeps little. Left alone, V8 lets the garbage of a long job grow to
 * hundreds of megabytes, the more the longer it takes.
 */
export async function withSmallHeap<Result>(act: () => Promise<Result>): Promise<Result> {
  setFlagsFromString('--semi-space-growth-factor=1 --heap-growing-percent=30')
  try {
    return await act()
  } finally {
    setFlagsFromString('--semi-space-growth-factor=2 --heap-growing-percent=0')
  }
}
