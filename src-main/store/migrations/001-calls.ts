export const calls: string = ``
