// The store keeps the verdict that a method was given. How it came about follows from the scores and the random streams.
import { flipCoin } from '../../judges/index.ts'
import type { StoredRound } from '../../store/trials.ts'

export interface VerdictOrigin {
  /** The ROUGE judge tosses a coin where the two scores are equal. */
  byCoin: boolean
  /** The condition's noise turned the judge's verdict into this one, and its chance likewise. */
  reversed: boolean
}

export function hasWinner({ verdict }: Pick<StoredRound, 'verdict'>): boolean {
  return verdict === 'champion' || verdict === 'challenger'
}

/** `query` counts from 0, and `rougeL` scores a persona's response to it. */
export function originOf(
  stored: StoredRound,
  feedback: { judge: unknown; flip: number },
  { stream, query, rougeL }: { stream: string; query: number; rougeL(persona: number): number | null },
): VerdictOrigin {
  if (!hasWinner(stored)) return { byCoin: false, reversed: false }
  return {
    byCoin: feedback.judge === 'rouge' && rougeL(stored.champion) === rougeL(stored.challenger),
    reversed: feedback.flip > 0 && flipCoin({ stream, query }, stored.round)() < feedback.flip,
  }
}
