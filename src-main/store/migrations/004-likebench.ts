export const likebench: string = ``
