import { contextBridge, ipcRenderer, webUtils } from 'electron'
import type { Bridge, ShellEvent } from '../src-main/desktop/bridge.ts'

const bridge: Bridge = {
  call: (name, input) => ipcRenderer.invoke('call', name, input),
  pickFile: (question) => ipcRenderer.invoke('pickFile', question),
  pickSavePath: (name) => ipcRenderer.invoke('pickSavePath', name),
  saveFile: (name, bytes) => ipcRenderer.invoke('saveFile', name, bytes),
  admitParticipant: () => ipcRenderer.invoke('admitParticipant'),
  // Electron 29 replaced `File.path` with `webUtils`.
  pathOf: (file) => webUtils?.getPathForFile(file) ?? (file as File & { path: string }).path,
  listen(listener) {
    const relay = (_: unknown, event: ShellEvent): void => listener(event)
    ipcRenderer.on('event', relay)
    return () => void ipcRenderer.off('event', relay)
  },
}

contextBridge.exposeInMainWorld('personaLab', bridge)
