export const studies: string = ``
