export const beta1 = 0.9
export const beta2 = 0.999
const epsilon = 1e-8
const weightDecay = 1e-3

export interface Update {
  shrink: number
  stride: number
  epsilon: number
}

/** AdamW's step number `step` as w ← shrink·w − stride·m / (√v + epsilon), with both bias corrections folded in. */
export function adamUpdate(step: number, rate: number): Update {
  const correction = Math.sqrt(1 - beta2 ** step)
  return {
    shrink: 1 - rate * weightDecay,
    stride: (rate * correction) / (1 - beta1 ** step),
    epsilon: epsilon * correction,
  }
}

/** The factor that brings a gradient's norm down to 1. */
export function clipping(norm: number): number {
  return Math.min(1, 1 / (norm + 1e-6))
}

/** The cross-entropy of a duel whose champion leads by `margin`, and its derivative with respect to the margin. */
export function duelLoss(margin: number, outcome: number): { loss: number; slope: number } {
  const small = Math.exp(-Math.abs(margin))
  return {
    loss: Math.max(margin, 0) - margin * outcome + Math.log1p(small),
    slope: (margin > 0 ? 1 : small) / (1 + small) - outcome,
  }
}
