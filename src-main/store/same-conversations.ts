import type { Database } from './database.ts'

/** Whether two LikeBench runs hold the very same messages and replies, whatever judged them. */
export function haveSameConversations(db: Database, first: string, second: string): boolean {
  const lacks = db.prepare(
    `SELECT 1 FROM likebench_turns a WHERE a.run_id = ? AND NOT EXISTS (
       SELECT 1 FROM likebench_turns b
       WHERE (b.run_id, b.assistant, b.profile, b.seed, b.session, b.turn) = (?, a.assistant, a.profile, a.seed, a.session, a.turn)
         AND b.message IS a.message AND b.reply IS a.reply
     ) LIMIT 1`,
  )
  return lacks.get(first, second) === undefined && lacks.get(second, first) === undefined
}
