import { writeFile } from 'node:fs/promises'
import path from 'node:path'
import { dialog, ipcMain, type BrowserWindow, type IpcMainInvokeEvent } from 'electron'
import type { Audience, Dispatch } from '../api/dispatch.ts'
import { saveFile } from '../foundation/save-file.ts'
import type { FileQuestion } from './bridge.ts'
import { pageUrl } from './page-session.ts'
import type { ParticipantMode } from './participant-mode.ts'

/** Answers the preload's messages. The window that sent one decides what it may do. */
export function relayMessages(window: BrowserWindow, participant: ParticipantMode, dispatch: Dispatch): void {
  function audienceOf({ sender, senderFrame }: IpcMainInvokeEvent): Audience {
    if (!senderFrame?.url.startsWith(pageUrl)) throw new Error('Only the lab’s own page may call it.')
    return sender === window.webContents ? 'researcher' : 'participant'
  }

  function forResearcher<Args extends unknown[]>(channel: string, handle: (...args: Args) => unknown): void {
    ipcMain.handle(channel, (event, ...args) => {
      if (audienceOf(event) !== 'researcher') throw new Error(`A participant cannot use ${channel}.`)
      return handle(...(args as Args))
    })
  }

  async function pickSavePath(name: string): Promise<string | null> {
    const { canceled, filePath } = await dialog.showSaveDialog(window, { defaultPath: path.basename(name) })
    return canceled ? null : filePath
  }

  ipcMain.handle('call', async (event, name: string, input: unknown) => {
    const answer = await dispatch(name, input, audienceOf(event))
    if (name === 'participant.leave' && answer.ok) participant.leave()
    return answer
  })
  forResearcher('admitParticipant', participant.enter)
  forResearcher('pickSavePath', pickSavePath)
  forResearcher('saveFile', async (name: string, bytes: Uint8Array) => {
    const file = await pickSavePath(name)
    if (file) await saveFile(file, (partial) => writeFile(partial, bytes))
    return file !== null
  })
  forResearcher('pickFile', async ({ title, extensions, folder }: FileQuestion) => {
    const { filePaths } = await dialog.showOpenDialog(window, {
      title,
      properties: [folder ? 'openDirectory' : 'openFile'],
      filters: extensions && [
        { name: extensions.join(', '), extensions },
        { name: 'All files', extensions: ['*'] },
      ],
    })
    return filePaths[0] ?? null
  })
}
