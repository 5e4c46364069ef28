import type { DataTable } from '../../../reports/data-tables/table.ts'
import { answersTable } from './answers.ts'
import { duelsTable, preferencesTable } from './duels.ts'
import { personasTable } from './personas.ts'

export const duelDataTables: DataTable[] = [answersTable, duelsTable, preferencesTable, personasTable]
