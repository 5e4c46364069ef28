import { counted } from '../../figures/format.ts'
import type { Report, Table } from '../../figures/types.ts'
import { usersOllamaUrl } from '../../models/ollama/local.ts'
import { isLoopback } from '../../models/hosts.ts'
import { readServerList } from '../../models/server-list.ts'
import { remoteHosts } from '../../models/status.ts'
import type { Lab } from '../../store/lab.ts'
import type { Study } from '../../store/studies.ts'
import type { Design } from '../design.ts'
import { getVersion } from '../registry.ts'
import { derivationCost } from './keys.ts'
import { vaultsFolder } from './vaults.ts'

/** For an ethics board. It is drawn from the design and from this lab's settings, and needs no passphrase. */
export function dataSheet(lab: Lab, study: Study, wanted?: number): Report {
  const { version, design, models } = getVersion(lab, study.id, wanted)
  return {
    title: `Data sheet: ${study.name}`,
    provenance: `Version ${version} of the design (${models ? 'frozen' : 'a draft'}), and this lab's settings on ${new Date().toISOString().slice(0, 10)}.`,
    warnings: remoteHosts(lab, { forStudies: true }).map(
      (host) => `${host} is another machine. It receives participants' text, and this lab cannot erase what it keeps.`,
    ),
    tables: [procedure(design), storage(lab, study, design), connections(lab), safeguards(), gaps()],
    figures: [],
    tidy: [],
    manifest: { study: study.id, version, design, models },
  }
}

function section(id: string, title: string, heads: [string, string], rows: [string, string][]): Table {
  return {
    id,
    title,
    columns: [
      { key: 'name', title: heads[0] },
      { key: 'detail', title: heads[1] },
    ],
    rows: rows.map(([name, detail]) => ({ cells: { name, detail } })),
    notes: [],
  }
}

function procedure({ consent, writingQuestion, prompts, testPrompts, rounds, questions, models }: Design): Table {
  const closing = questions.map(({ text, kind }, index): [string, string] => [
    `Closing question ${index + 1}`,
    `${text} (Optional, ${kind === 'scale' ? 'on a scale' : 'in free text'}.)`,
  ])
  return section(
    'procedure',
    'What a participant does',
    ['Step', 'Content'],
    [
      ['Consent', consent],
      ['Own writing', writingQuestion ? `Optional. The question is: ${writingQuestion}` : 'None is asked for.'],
      [
        'Choices',
        `Up to ${counted(prompts.length * rounds + testPrompts.length, 'choice')} between two replies, each of which may be skipped. The replies are written on the spot by the language model ${models.generator}, and nobody screens them first.`,
      ],
      ...closing,
    ],
  )
}

function storage(lab: Lab, study: Study, { writingQuestion, questions }: Design): Table {
  const held = [
    'the time of consent',
    ...(writingQuestion ? ['their writing, and any personas derived from it'] : []),
    'the replies written for them',
    'each choice with its clock time and response time',
    ...(questions.length > 0 ? ['their closing answers'] : []),
    ...(writingQuestion || questions.length > 0
      ? ['what they have typed and not yet sent, which is in no result or export']
      : []),
    'every model call and embedding made for them',
  ]
  return section(
    'storage',
    'What is stored, and where',
    ['Data', 'Content and place'],
    [
      ['Each person, encrypted', `A database of their own in ${vaultsFolder(lab, study.id)}, with ${held.join('; ')}.`],
      [
        'The roster, not encrypted',
        `In ${lab.db.name}: the design and, per person, a random code, the version, whether they are a pilot, their place in the schedule (which gives their conditions and order of arrival), and whether they finished or abandoned the study.`,
      ],
      ['After a withdrawal', 'A receipt in the roster: the code, the version, whether they were a pilot, and the day.'],
      [
        'Never asked for',
        'Name, contact details or any account. Nothing about a person is stored before they consent.',
      ],
    ],
  )
}

function connections(lab: Lab): Table {
  const { localOllama, servers } = readServerList(lab.folder)
  const reach = (url: string): string =>
    isLoopback(url)
      ? 'A model server on this machine, or a tunnel to one.'
      : `A model server on another machine, reached ${url.startsWith('https:') ? 'with' : 'without'} TLS.`
  const local: [string, string][] = localOllama
    ? [
        [
          usersOllamaUrl(lab),
          `${reach(usersOllamaUrl(lab))} If none answers there, the lab starts Ollama on another loopback port. It receives prompts and participants' writing. Cloud-backed models are refused.`,
        ],
      ]
    : []
  return section(
    'connections',
    'Connections',
    ['To', 'Purpose'],
    [
      ...local,
      ...servers.map(({ url }): [string, string] => [
        url,
        `${reach(url)} It receives prompts and participants' writing.`,
      ]),
      ['A browser', 'Only with "persona-lab serve": the interface, on loopback and behind a token.'],
      [
        'The internet',
        'Only when the researcher downloads models or tools. No study data is sent, and there is no telemetry.',
      ],
    ],
  )
}

function safeguards(): Table {
  const { N, r, p } = derivationCost
  return section(
    'safeguards',
    'Safeguards',
    ['Measure', 'How it works'],
    [
      [
        'Encryption',
        "ChaCha20-Poly1305 (SQLite3 Multiple Ciphers) over each person's database, its write-ahead log and its upgrade backups, under a random 256-bit key for that person.",
      ],
      [
        'Passphrase',
        `The keys are sealed with AES-256-GCM under one derived from the study's passphrase by scrypt (N = ${N}, r = ${r}, p = ${p}). The passphrase is not stored, and cannot be recovered. Whoever has it can change it.`,
      ],
      [
        'Withdrawal',
        "At any time, by the participant on screen or by the researcher given their code. The person's key is overwritten and their files are deleted.",
      ],
      [
        'Exports',
        'By default they hold codes, choices, scale answers and durations in whole seconds. Free text and exact times must be asked for.',
      ],
      ['Logs', "The lab writes no participant's text to a log or a temporary file."],
    ],
  )
}

function gaps(): Table {
  return section(
    'not-protected',
    'What is not protected',
    ['Gap', 'Consequence'],
    [
      ['The passphrase', 'Whoever has it, or guesses a weak one, can read all the data of the study.'],
      [
        'Memory',
        'While the study is unlocked, keys and text are in memory, and the model server keeps its latest prompt there. Swap, hibernation files, crash dumps and malicious software can reach them. Use full-disk encryption.',
      ],
      [
        'Exports and copies',
        'Exports are not encrypted. Withdrawal reaches neither them nor backups and snapshots of the lab folder, which the passphrase still opens. A solid-state drive may keep an overwritten key.',
      ],
      [
        'File details',
        "Files' sizes and dates show roughly when a person took part, and how much was written for them.",
      ],
      ['Model servers', 'One that the lab did not start may log prompts, as Ollama does with its debug settings on.'],
      ['Free text', 'A person may identify themselves in what they write.'],
      [
        'The computer',
        "Full screen does not stop the system's own shortcuts, and in a browser it can be left at will. Stay within reach of the participant.",
      ],
    ],
  )
}
