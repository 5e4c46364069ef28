import { execFileSync } from 'node:child_process'
import path from 'node:path'
import { computeEnvironment } from '../../src-main/methods/backend/index.ts'
import { backendStatus } from '../../src-main/methods/backend/probe.ts'

type Figures = Record<string, number | string>

/**
 * Rounds at K = 400, 1024 dimensions and 50 stored duels. PERSONA_LAB_PYTHON names a Python that has PyTorch, for the
 * comparison with the paper's recipe.
 */
export async function algorithm(): Promise<Figures> {
  const wasm = timeOn('wasm', 'all')
  const native = (await backendStatus()).backend === 'tensorflow' ? timeOn('') : undefined
  const python = process.env.PERSONA_LAB_PYTHON
  const peer = python && printed(python, [path.join(import.meta.dirname, 'paper-round.py')], {}, wasm.problem)
  return {
    explorerMs: wasm.sparse,
    denseExplorerMs: wasm.dense,
    explorerSpeedUp: wasm.dense / wasm.sparse,
    fastRoundWasmMs: wasm.fast,
    fastRoundWasmAt4000Ms: wasm.large,
    wasm4000Over400: wasm.large / wasm.fast,
    pohfRoundWasmMs: wasm.pohf,
    paperRoundMs: wasm.paper,
    paperSteps: wasm.paperSteps,
    ...(native
      ? {
          nativeDevice: native.device,
          fastRoundNativeMs: native.fast,
          fastRoundNativeAt4000Ms: native.large,
          native4000Over400: native.large / native.fast,
          wasmOverNative: wasm.fast / native.fast,
          pohfRoundNativeMs: native.pohf,
          fastRoundNativeUnfusedMs: timeOn('tensorflow').fast,
        }
      : { nativeDevice: 'not measured: run `persona-lab setup`' }),
    ...(peer
      ? {
          pytorch: `${peer.version}, threads: ${peer.threads}`,
          pytorchRoundMs: peer.milliseconds,
          pytorchSteps: peer.steps,
          fastSpeedUpOverPytorch: peer.milliseconds / Math.max(wasm.fast, native?.fast ?? 0),
          paperSpeedUpOverPytorch: peer.milliseconds / wasm.paper,
        }
      : { pytorch: 'not measured: set PERSONA_LAB_PYTHON to a Python that has PyTorch' }),
  }
}

function timeOn(backend: string, ...args: string[]) {
  const script = path.join(import.meta.dirname, 'algorithm.process.ts')
  return printed(process.execPath, [script, ...args], { ...computeEnvironment(), PERSONA_LAB_BACKEND: backend })
}

function printed(program: string, args: string[], env: Record<string, string>, input: unknown = null) {
  const options = {
    env: { ...process.env, ...env },
    maxBuffer: 2 ** 26,
    ...(input ? { input: JSON.stringify(input) } : {}),
  }
  return JSON.parse(execFileSync(program, args, { ...options, encoding: 'utf8' }))
}
