export const assistant: string = ``
