import { lamp4, lamp5 } from './lamp.ts'
import { longlamp2, longlamp3, longlamp4 } from './longlamp.ts'
import { prefevalChoiceBased, prefevalExplicit, prefevalPersonaDriven } from './prefeval.ts'
import { table } from './table.ts'
import type { Layout } from './types.ts'
import { ultrachat, ultrachat200k } from './ultrachat.ts'

/** The first that matches a row wins, so the most general comes last. */
export const layouts: Layout[] = [
  lamp4,
  lamp5,
  longlamp2,
  longlamp3,
  longlamp4,
  prefevalPersonaDriven,
  prefevalChoiceBased,
  prefevalExplicit,
  ultrachat,
  ultrachat200k,
  table,
]
