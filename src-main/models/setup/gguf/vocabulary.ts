import { z } from 'zod'
import type { Snapshot } from '../hub.ts'
import type { Metadata } from './file.ts'

const tokenizerFile = z.object({
  added_tokens: z.array(z.object({ id: z.int(), content: z.string(), special: z.boolean() })).default([]),
  pre_tokenizer: z.unknown().optional(),
  post_processor: z.unknown().optional(),
  // Entries, since a vocabulary may hold the word "__proto__".
  model: z.object({
    vocab: z.preprocess((vocab) => Object.entries(vocab ?? {}), z.array(z.tuple([z.string(), z.int()]))),
    merges: z.array(z.union([z.string(), z.array(z.string()).transform((pair) => pair.join(' '))])).default([]),
  }),
})

const special = z.union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)]).nullish()
const specials = z.object({ bos_token: special, eos_token: special })

const tokenTypes = { normal: 1, control: 3, userDefined: 4, unused: 5 }

/** ggml knows each way of splitting text by a name. Each is told by a part of its description in tokenizer.json. */
const preTokenizers = [
  { sign: String.raw`|\\p{N}{1,3}|`, name: 'llama-bpe' },
  { sign: String.raw`|\\p{N}|`, name: 'qwen2' },
  { sign: '"individual_digits":true', name: 'smollm' },
]

async function readTokenizer(snapshot: Snapshot, size: number) {
  const file = tokenizerFile.parse(await snapshot.json('tokenizer.json'))
  const tokens = Array.from({ length: size }, (_, id) => `[PAD${id}]`)
  const types = tokens.map(() => tokenTypes.unused)
  for (const [token, id] of file.model.vocab) [tokens[id], types[id]] = [token, tokenTypes.normal]
  for (const { id, content, special } of file.added_tokens)
    [tokens[id], types[id]] = [content, special ? tokenTypes.control : tokenTypes.userDefined]
  const idOf = (token?: string | null): number | undefined =>
    token && tokens.includes(token) ? tokens.indexOf(token) : undefined
  return { file, tokens, types, idOf }
}

/** Byte-level BPE, as most chat models have. */
export async function bytePairVocabulary(snapshot: Snapshot, size: number, preTokenizer?: string): Promise<Metadata> {
  const { file, tokens, types, idOf } = await readTokenizer(snapshot, size)
  const splitting = JSON.stringify(file.pre_tokenizer ?? null)
  const pre = preTokenizer ?? preTokenizers.find(({ sign }) => splitting.includes(sign))?.name
  if (!pre) throw new Error('its tokenizer is not that of Llama 3, Qwen2 or SmolLM')
  const { bos_token: bos, eos_token: eos } = specials.parse(await snapshot.json('tokenizer_config.json'))
  return {
    'tokenizer.ggml.model': 'gpt2',
    'tokenizer.ggml.pre': pre,
    'tokenizer.ggml.tokens': tokens,
    'tokenizer.ggml.token_type': types,
    'tokenizer.ggml.merges': file.model.merges,
    'tokenizer.ggml.bos_token_id': idOf(bos),
    'tokenizer.ggml.eos_token_id': idOf(eos),
    'tokenizer.ggml.add_bos_token': Boolean(bos && JSON.stringify(file.post_processor ?? null).includes(bos)),
  }
}

/** WordPiece marks the pieces that continue a word, and ggml those that begin one. */
export async function wordPieceVocabulary(snapshot: Snapshot, size: number): Promise<Metadata> {
  const { tokens, types, idOf } = await readTokenizer(snapshot, size)
  if (idOf('[CLS]') === undefined) throw new Error('its tokenizer is not WordPiece')
  return {
    'tokenizer.ggml.model': 'bert',
    'tokenizer.ggml.pre': 'default',
    'tokenizer.ggml.tokens': tokens.map((token) =>
      /^\[.+\]$/.test(token) ? token : token.startsWith('##') ? token.slice(2) : `▁${token}`,
    ),
    'tokenizer.ggml.token_type': types,
    'tokenizer.ggml.cls_token_id': idOf('[CLS]'),
    // The key is spelt so.
    'tokenizer.ggml.seperator_token_id': idOf('[SEP]'),
    'tokenizer.ggml.unknown_token_id': idOf('[UNK]'),
    'tokenizer.ggml.padding_token_id': idOf('[PAD]'),
    'tokenizer.ggml.mask_token_id': idOf('[MASK]'),
  }
}
