import { otherChats, sharegpt, ultrachat, ultrachat200k } from './chats.ts'
import { lamp4, lamp5 } from './lamp.ts'
import { longlamp2, longlamp3, longlamp4 } from './longlamp.ts'
import { prefevalChoiceBased, prefevalExplicit, prefevalPersonaDriven } from './prefeval.ts'
import { table } from './table.ts'
import type { Layout } from './types.ts'

/** The first that matches wins. A table comes before the layouts that one or two of its extra columns could imitate. */
export const layouts: Layout[] = [
  lamp4,
  lamp5,
  longlamp2,
  longlamp3,
  longlamp4,
  table,
  prefevalPersonaDriven,
  prefevalChoiceBased,
  prefevalExplicit,
  ultrachat,
  ultrachat200k,
  sharegpt,
  otherChats,
]
