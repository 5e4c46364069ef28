import { z } from 'zod'
import type { Snapshot } from '../hub.ts'
import type { Metadata } from './file.ts'
import { bytePairVocabulary, wordPieceVocabulary } from './vocabulary.ts'

/** What a GGUF file needs to say of a model, besides its weights. */
export interface Description {
  /** Without the architecture's prefix. */
  hyperparameters: Metadata
  vocabulary: Metadata
  /** ggml's name for each module whose weights are kept, with # for the layer's number. */
  modules: Record<string, string>
  /** The rows of one attention head, where ggml wants the query and key rows of each rotated pair side by side. */
  interleavedRows?: number
  /** Divisors of the rotary frequencies. */
  ropeFactors?: Float32Array
  isEncoder?: boolean
}

const transformer = z.object({
  vocab_size: z.int(),
  hidden_size: z.int(),
  intermediate_size: z.int(),
  num_hidden_layers: z.int(),
  num_attention_heads: z.int(),
  max_position_embeddings: z.int(),
})

const llama3Scaling = z.object({
  rope_type: z.literal('llama3', 'only the rotary scaling of Llama 3 is converted'),
  factor: z.number(),
  low_freq_factor: z.number(),
  high_freq_factor: z.number(),
  original_max_position_embeddings: z.number(),
})

const decoderConfig = transformer.extend({
  num_key_value_heads: z.int().optional(),
  head_dim: z.int().nullish(),
  rms_norm_eps: z.number(),
  rope_theta: z.number(),
  rope_scaling: llama3Scaling.nullish(),
})

const bertConfig = transformer.extend({ layer_norm_eps: z.number(), type_vocab_size: z.int() })

const decoderModules = {
  'model.embed_tokens': 'token_embd',
  'model.norm': 'output_norm',
  lm_head: 'output',
  'model.layers.#.input_layernorm': 'blk.#.attn_norm',
  'model.layers.#.self_attn.q_proj': 'blk.#.attn_q',
  'model.layers.#.self_attn.k_proj': 'blk.#.attn_k',
  'model.layers.#.self_attn.v_proj': 'blk.#.attn_v',
  'model.layers.#.self_attn.o_proj': 'blk.#.attn_output',
  'model.layers.#.post_attention_layernorm': 'blk.#.ffn_norm',
  'model.layers.#.mlp.gate_proj': 'blk.#.ffn_gate',
  'model.layers.#.mlp.up_proj': 'blk.#.ffn_up',
  'model.layers.#.mlp.down_proj': 'blk.#.ffn_down',
}

const bertModules = {
  'embeddings.word_embeddings': 'token_embd',
  'embeddings.position_embeddings': 'position_embd',
  'embeddings.token_type_embeddings': 'token_types',
  'embeddings.LayerNorm': 'token_embd_norm',
  'encoder.layer.#.attention.self.query': 'blk.#.attn_q',
  'encoder.layer.#.attention.self.key': 'blk.#.attn_k',
  'encoder.layer.#.attention.self.value': 'blk.#.attn_v',
  'encoder.layer.#.attention.output.dense': 'blk.#.attn_output',
  'encoder.layer.#.attention.output.LayerNorm': 'blk.#.attn_output_norm',
  'encoder.layer.#.intermediate.dense': 'blk.#.ffn_up',
  'encoder.layer.#.output.dense': 'blk.#.ffn_down',
  'encoder.layer.#.output.LayerNorm': 'blk.#.layer_output_norm',
}

/** By `model_type` in config.json, which is also ggml's name for each. */
export const architectures: ReadonlyMap<string, (snapshot: Snapshot) => Promise<Description>> = new Map([
  ['llama', (snapshot) => decoder(snapshot, { interleaves: true })],
  ['smollm3', (snapshot) => decoder(snapshot, { interleaves: true, preTokenizer: 'smaug-bpe' })],
  ['qwen2', (snapshot) => decoder(snapshot, { interleaves: false })],
  ['bert', bert],
])

function sizesOf(config: z.output<typeof transformer>): Metadata {
  return {
    block_count: config.num_hidden_layers,
    context_length: config.max_position_embeddings,
    embedding_length: config.hidden_size,
    feed_forward_length: config.intermediate_size,
    'attention.head_count': config.num_attention_heads,
  }
}

async function decoder(
  snapshot: Snapshot,
  { interleaves, preTokenizer }: { interleaves: boolean; preTokenizer?: string },
): Promise<Description> {
  const config = decoderConfig.parse(await snapshot.json('config.json'))
  const headSize = config.head_dim ?? config.hidden_size / config.num_attention_heads
  return {
    hyperparameters: {
      ...sizesOf(config),
      vocab_size: config.vocab_size,
      'attention.head_count_kv': config.num_key_value_heads ?? config.num_attention_heads,
      'attention.key_length': headSize,
      'attention.value_length': headSize,
      'attention.layer_norm_rms_epsilon': { float: config.rms_norm_eps },
      'rope.dimension_count': headSize,
      'rope.freq_base': { float: config.rope_theta },
    },
    vocabulary: await bytePairVocabulary(snapshot, config.vocab_size, preTokenizer),
    modules: decoderModules,
    interleavedRows: interleaves ? headSize : undefined,
    ropeFactors: config.rope_scaling ? ropeFactors(config.rope_scaling, config.rope_theta, headSize) : undefined,
  }
}

/** Llama 3 slows the long waves by `factor`, leaves the short ones alone, and blends those between. */
function ropeFactors(scaling: z.output<typeof llama3Scaling>, base: number, headSize: number): Float32Array {
  const { factor, low_freq_factor: low, high_freq_factor: high, original_max_position_embeddings: window } = scaling
  return Float32Array.from({ length: headSize / 2 }, (_, pair) => {
    const turns = window / (2 * Math.PI * base ** ((2 * pair) / headSize))
    const kept = Math.min(1, Math.max(0, (turns - low) / (high - low)))
    return 1 / ((1 - kept) / factor + kept)
  })
}

async function bert(snapshot: Snapshot): Promise<Description> {
  const config = bertConfig.parse(await snapshot.json('config.json'))
  const pooling = await snapshot.json('1_Pooling/config.json')
  if (!pooling.pooling_mode_mean_tokens && !pooling.pooling_mode_cls_token)
    throw new Error('it is no sentence-transformers model with mean or CLS pooling')
  return {
    hyperparameters: {
      ...sizesOf(config),
      'attention.causal': false,
      'attention.layer_norm_epsilon': { float: config.layer_norm_eps },
      pooling_type: pooling.pooling_mode_mean_tokens ? 1 : 2,
      normalize_embeddings: true,
    },
    vocabulary: {
      ...(await wordPieceVocabulary(snapshot, config.vocab_size)),
      'tokenizer.ggml.token_type_count': config.type_vocab_size,
    },
    modules: bertModules,
    isEncoder: true,
  }
}
