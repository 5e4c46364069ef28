import { execFileSync, spawn } from 'node:child_process'

// Runs a server for as long as this process's stdin stays open. The system closes that pipe however the parent ends,
// SIGKILL included. This process leads its own group, so one signal reaches the server and its model runners.
const [program, ...args] = process.argv.slice(2)
const server = spawn(program, args, { stdio: ['ignore', 'inherit', 'inherit'], windowsHide: true })

function killAll(): void {
  if (process.platform === 'win32') execFileSync('taskkill', ['/pid', String(process.pid), '/t', '/f'])
  else process.kill(-process.pid, 'SIGKILL')
}

function stop(): void {
  if (process.platform === 'win32') killAll()
  server.kill('SIGTERM')
  setTimeout(killAll, 2000)
}

server.on('error', (error) => {
  console.error(error.message)
  killAll()
})
server.on('exit', killAll)
process.stdin.on('close', stop).resume()
for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, stop)
