const FIXTURES = './packages/conformance/src/file-system';

/** Entries of `harmless` for one file and one reason. Each place is `code`, or `[code, until, replacement]`. */
const inFile = (file, why, ...places) =>
  places.map((place) => {
    const [code, until, replacement] = [place].flat();
    return { file, code, until, replacement, why };
  });

const SPECIAL_FILES = 'It deals with links, pipes, devices and names that the port cannot make.';

const local = [
  ...inFile(
    'errors.ts',
    'No clause names the code for a disk that is full, read-only, forbidden or another one. The call still fails.',
    ['  EACCES: [', "copy it instead'],"],
    ['(errno !== undefined', '-errno)'],
    ["['IO_ERROR', `cannot be used", '`]'],
  ),
  ...inFile('errors.ts', 'No clause is about the cause of an error.', '{ cause }'),
  ...inFile('local-file-system.ts', 'It checks an option of the factory.', [
    'const { blockSizeBytes = 64',
    'problem);\n  }',
  ]),
  ...inFile('names.ts', SPECIAL_FILES, ['// A link on the way', ': error;']),
  ...inFile(
    'status.ts',
    SPECIAL_FILES,
    ['const problem = `${path} is a link', 'problem);'],
    ['const kind = ', '  );'],
    ['const problem = `The name of', 'Rename it.`);'],
    ['const isHidden', 'modifiedMs: 0 };'],
  ),
  ...inFile('streams.ts', 'It is for files such as those in /proc, which the port cannot make.', [
    'const isSizeKnown',
    ';',
  ]),
];

const hdfs = [
  ...inFile(
    'hdfs-client.ts',
    'It is a member that only HDFS has, and not one of the port.',
    ['const BUSY_PAUSES_MS', ';'],
    ['get user()', '${this.user}`;\n  }'],
    ['layout(path', '\n  }'],
    ['async append(', 'return writer;\n  }'],
    ['concat(path', 'this.context.rpc.close();\n  }'],
    ['private async atomicLease', 'attempt + 1);\n    }\n  }'],
  ),
  ...inFile(
    'hdfs-client.ts',
    'It sets permission bits, or names the client in events. The port has neither.',
    ['private masked', '\n  }'],
    ['location: location &&', '++streams}`,'],
    "'DFSClient'",
    "'create'",
  ),
  ...inFile(
    'hdfs-writer.ts',
    'It serves `sync` and `append`, which the port does not have.',
    ['  sync(): Promise<void> {', '\n  }'],
    ['async stayConnected', '\n  }'],
    'this.hasUnsyncedBytes = true',
    'hasUnsyncedBytes = false',
  ),
  ...inFile(
    'hdfs-writer.ts',
    'It only reports an event.',
    ["context.report({ type: 'file.opened'", ';'],
    ['const last = flushed &&', '...last });'],
    ['if (!signal.aborted) {', 'reason });\n    }'],
  ),
  ...inFile('hdfs-writer.ts', 'It refuses a value that the type of `write` rules out.', [
    'function checkBytes',
    '\n}',
  ]),
  ...inFile('hdfs-writer.ts', 'It only adds the path to a message.', [
    'const needsPath',
    '{ cause: error })',
  ]),
  ...inFile('read-file.ts', 'It only reports an event.', ['if (stream)', 'blocks.length });']),
];

/** See `subjects.js`. */
export const fileSystems = [
  {
    name: 'local',
    port: 'filesystem',
    // The two that are left out hold helpers for other packages, which the file system does not call.
    files: [
      'packages/fs-local/src',
      ...['folders', 'paths'].map((name) => `:!packages/fs-local/src/${name}.ts`),
    ],
    module: `export { localFixture as default } from '${FIXTURES}/local-fixture.ts';`,
    bundled: ['@howdah/fs-local'],
    harmless: local,
  },
  {
    name: 'hdfs',
    port: 'filesystem',
    files: ['hdfs-client', 'hdfs-writer', 'read-file'].map(
      (name) => `packages/hdfs-core/src/client/${name}.ts`,
    ),
    module: `export { hdfsFixture as default } from '${FIXTURES}/hdfs-fixture.ts';`,
    bundled: ['@howdah/hdfs-core'],
    harmless: hdfs,
  },
];
