export const conversations: string = ``
