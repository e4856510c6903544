import { inFile } from './in-file.js';

const FIXTURES = './packages/conformance/src/file-system';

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
  ...inFile('reading.ts', 'It is for files such as those in /proc, which the port cannot make.', [
    'const isSizeKnown',
    ';',
  ]),
  ...inFile('reading.ts', 'It is the size of a read from such a file.', [
    'MAX_PAGE_BYTES = 64',
    '1024',
  ]),
  ...inFile('reading.ts', 'Which thread reads is free.', 'length < LARGE_READ_BYTES', [
    'LARGE_READ_BYTES = 32',
    '1024',
  ]),
  ...inFile('reading.ts', 'A read of no bytes gives no bytes.', [
    'length <= 0',
    undefined,
    'length < 0',
  ]),
  ...inFile('errors.ts', 'The call still fails, with an error that no clause names.', [
    'known?.[1]',
    undefined,
    'known[1]',
  ]),
  ...inFile(
    'names.ts',
    'It is for drives that cannot sync a directory. On any other it changes nothing.',
    ["'EACCES', 'EINVAL', 'ENOTSUP'", undefined, '""'],
    ["!isErrno(error, 'EACCES'", ')', 'true'],
  ),
  ...inFile(
    'names.ts',
    'The system call that follows gives the same error.',
    ['if (found) throw', undefined, 'false'],
    ['source.isDirectory() && to.startsWith', '`)', 'false'],
    ['to.startsWith', '`)', 'to.endsWith(`${from}/`)'],
  ),
  ...inFile('names.ts', 'It changes only the code of a failure that no clause names.', [
    "error.code === 'ALREADY_EXISTS'",
    undefined,
    'true',
  ]),
  ...inFile(
    'names.ts',
    'The next step gives ALREADY_EXISTS too.',
    ["if (isErrno(error, 'EEXIST')) throw", undefined, 'false'],
    ["if (isErrno(error, 'EEXIST')) throw", undefined, '""'],
  ),
  ...inFile('names.ts', 'It is for a disk with no hard links. On any other it changes nothing.', [
    "if (isErrno(error, 'EEXIST')) throw",
    undefined,
    'true',
  ]),
  ...inFile(
    'one-version.ts',
    'The file is compared even though it has not changed, which only takes longer.',
    '{ bigint: true }',
    ['if (versionOf(', '(before))', 'false'],
  ),
  ...inFile(
    'one-version.ts',
    'A read of a file that has changed meanwhile fails more often, which FS-42 allows.',
    'position += chunk.length',
    ['if (sumNow === sum', 'return;', 'false'],
    ['position >= Math.min', 'size))', 'position > Math.min(end, Number(before.size))'],
    ['Math.min(end', 'size))', 'Math.max(end, Number(before.size))'],
  ),
  ...inFile('one-version.ts', 'FS-42 names no code.', "'IO_ERROR'"),
  ...inFile(
    'status.ts',
    SPECIAL_FILES,
    ['stats.isFile() || stats.isDirectory()', undefined, 'true'],
    ['isUtf8(name)', undefined, 'true'],
  ),
  ...inFile('status.ts', "Node's `readdir` gives this order too, though it does not promise to.", [
    '(await readdir(',
    '.sort(Buffer.compare)',
    "await readdir(path, {\n  encoding: 'buffer'\n})",
  ]),
  ...inFile('status.ts', 'It adds an empty batch.', [
    'start < names.length',
    undefined,
    'start <= names.length',
  ]),
  ...inFile(
    'errors.ts',
    'Only a `create` that loses to a `mkdirs` gets this, and FS-58 names no code.',
    ['  EISDIR: [', '],'],
  ),
  ...inFile(
    'writing.ts',
    'A call on the closed file fails too, and a failed writer goes on failing. No clause names the code of that.',
    [
      'this.failure ??= new',
      ';',
      "this.failure &&= new HowdahError('CLOSED', `Writing ${this.path} was aborted.`)",
    ],
    ['if (this.failure) throw', undefined, 'false'],
    [
      'this.failure ??= fileError(error, this.path)',
      undefined,
      'this.failure &&= fileError(error, this.path)',
    ],
  ),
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
  ...inFile(
    'hdfs-writer.ts',
    'It only chooses how much memory is taken at once.',
    'this.block?.streamer.queue.length ?? 0',
  ),
  ...inFile('hdfs-client.ts', 'A page that is followed by another is never empty.', [
    'page?.entries.at(-1)?.path',
    undefined,
    'page?.entries.at(-1).path',
  ]),
  ...inFile(
    'hdfs-writer.ts',
    'The lease is checked more often than it needs to be.',
    ['this.context.clock.now() - this.renewedAtMs >', 'LEASE_MS', 'true'],
    [
      'this.context.clock.now() - this.renewedAtMs >',
      'LEASE_MS',
      'this.context.clock.now() - this.renewedAtMs >= SOFT_LEASE_MS',
    ],
    [
      'this.context.clock.now() - this.renewedAtMs',
      undefined,
      'this.context.clock.now() + this.renewedAtMs',
    ],
  ),
  ...inFile('hdfs-writer.ts', 'It changes only the size of packets.', [
    'const chunks = Math.max',
    ';',
  ]),
  ...inFile(
    'hdfs-writer.ts',
    'It differs only after `sync` or `append`, which the port does not have, or in the size of packets.',
    ['const wanted = inChunk', 'chunkBytes - inChunk'],
    ['offset > 0', undefined, 'false'],
    ["kind === 'last'", undefined, 'true'],
  ),
  ...inFile('read-file.ts', 'No clause is about the cause of an error.', [
    '{\n            cause: error',
    '}',
  ]),
  ...inFile(
    'read-file.ts',
    'A read that cannot succeed is retried for longer, or a pause of 0 ms is waited for. The result is the same.',
    ['const isPermanent', ';', 'false'],
    ['const isPermanent', ';', '""'],
    ['const isPermanent', ';', "error.code === 'CORRUPT_DATA' && located.nodes.length === 0"],
    ['round > 0 && isPermanent', undefined, 'false'],
    ['pauseMs > 0', undefined, 'true'],
    ['pauseMs > 0', undefined, 'pauseMs >= 0'],
  ),
  ...inFile('read-file.ts', 'It changes only how many blocks are located at once.', [
    'const rest = Math.min',
    ';',
  ]),
  ...inFile(
    'hdfs-writer.ts',
    'It ends the file with an empty block, which is not kept.',
    ['at < data.length', undefined, 'at <= data.length'],
    ['this.block || this.packet', undefined, 'true'],
  ),
  ...inFile(
    'read-file.ts',
    'The NameNode refuses such a range too, with the same code.',
    ...[
      'false',
      '!Number.isSafeInteger(start) && start < 0',
      '(!Number.isSafeInteger(start) || start < 0) && !(length >= 0)',
      '(!Number.isSafeInteger(start) || start < 0 || !(length >= 0)) && length % 1 > 0',
      '{}',
    ].map((replacement) => ['if (!Number.isSafeInteger(start)', 'problem);\n  }', replacement]),
    ['length >= 0', undefined, 'true'],
  ),
  ...inFile(
    'read-file.ts',
    'At most it locates a block of which no byte is read. Another test of the same numbers ends the loop.',
    ...['start < end || offset < end', 'start <= end', 'offset <= end'].map((replacement) => [
      'start < end && offset < end',
      undefined,
      replacement,
    ]),
    ['start < end', undefined, 'true'],
    ['offset < end', undefined, 'true'],
    ['offset >= end', undefined, 'offset > end'],
  ),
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
