import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises'
import path from 'node:path'
import { promisify } from 'node:util'
import { Interruption, messageOf } from '../../foundation/errors.ts'
import type { ReportProgress } from '../../foundation/progress.ts'
import { installCondaPackage } from '../../models/conda.ts'
import { findProgram } from '../../models/programs.ts'
import { bindingOf, builtFolder, builtPackage, hasNvidiaCard, libraryFolder, nativePackage } from './native.ts'
import { probe, type BackendStatus } from './probe.ts'

const run = promisify(execFile)

/**
 * Keeps a native back end that works, else builds one against conda-forge's libtensorflow. When that cannot be done it
 * throws an Interruption with the reason, and runs go on using WebAssembly.
 */
export async function installNativeBackend(progress: ReportProgress, signal?: AbortSignal): Promise<BackendStatus> {
  const present = await probe().catch((error: unknown) => ({ backend: null, device: '', note: messageOf(error) }))
  const wantsGpu = hasNvidiaCard()
  const build = wantsGpu ? 'cuda' : 'cpu'
  const hasLibrary = await holdsLibrary(build)
  // The package's own download wants CUDA 11.2, so with a newer card it loads and then uses the CPU.
  const leavesCardIdle = wantsGpu && !hasLibrary && !present.device.startsWith('CUDA') && process.platform === 'linux'
  if (present.backend === 'tensorflow' && !leavesCardIdle) return present

  const { npm, compiler } = findBuildTools()
  const steps: [string, () => Promise<unknown>][] = [
    ['Fetching TensorFlow.js for Node', () => fetchPackage(npm, signal)],
    [
      `Fetching libtensorflow for ${build.toUpperCase()}`,
      async () => hasLibrary || installCondaPackage(libraryFolder, `libtensorflow=2.19.1=${build}*`, signal),
    ],
    ['Compiling the native back end', () => compileBinding(compiler, signal)],
  ]
  try {
    for (const [done, [stage, step]] of steps.entries()) {
      progress({ stage, done, total: steps.length })
      await step()
    }
    const status = await probe('tensorflow').then(() => probe())
    progress({ stage: 'Compiling the native back end', done: steps.length, total: steps.length })
    return status
  } catch (error) {
    // A binding that crashes would take every run's process with it.
    await rm(bindingOf(builtPackage), { force: true })
    signal?.throwIfAborted()
    throw unavailable(messageOf(error).trim())
  }
}

async function holdsLibrary(build: string): Promise<boolean> {
  const records = path.join(libraryFolder, 'conda-meta')
  return (
    existsSync(records) && (await readdir(records)).some((name) => name.startsWith(`libtensorflow-2.19.1-${build}`))
  )
}

function findBuildTools(): { npm: string; compiler: string } {
  if (process.platform !== 'linux') throw unavailable('It can be built on Linux only.')
  const npm = findProgram('npm')
  const compiler = findProgram(process.env.CXX || 'c++')
  if (npm && compiler) return { npm, compiler }
  throw unavailable(`Building it needs ${npm ? 'a C++ compiler' : 'npm'} on PATH. Install one, and run setup again.`)
}

async function fetchPackage(npm: string, signal?: AbortSignal): Promise<void> {
  const dependencies = { [nativePackage]: '4.22.0', 'node-api-headers': '^1.5.0' }
  await mkdir(builtFolder, { recursive: true })
  await writeFile(path.join(builtFolder, 'package.json'), JSON.stringify({ private: true, dependencies }))
  const flags = ['--prefix', builtFolder, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error']
  await run(npm, ['install', ...flags], { cwd: builtFolder, signal })
}

async function compileBinding(compiler: string, signal?: AbortSignal): Promise<void> {
  const binding = bindingOf(builtPackage)
  const libraries = path.join(libraryFolder, 'lib')
  const includes = [path.join(builtFolder, 'node_modules', 'node-api-headers'), libraryFolder]
  await mkdir(path.dirname(binding), { recursive: true })
  const args = [
    ['-std=c++17', '-O2', '-w', '-shared', '-fPIC', '-DNODE_GYP_MODULE_NAME=tfjs_binding'],
    includes.map((folder) => `-I${path.join(folder, 'include')}`),
    ['tfjs_backend.cc', 'tfjs_binding.cc'].map((file) => path.join(builtPackage, 'binding', file)),
    [`-L${libraries}`, '-ltensorflow', '-ltensorflow_framework', '-Xlinker', '-rpath', '-Xlinker', libraries],
    ['-o', `${binding}.partial`],
  ]
  await run(compiler, args.flat(), { signal })
  await rename(`${binding}.partial`, binding)
}

function unavailable(reason: string): Interruption {
  return new Interruption(`The native TensorFlow back end is not available, so runs use WebAssembly. ${reason}`)
}
