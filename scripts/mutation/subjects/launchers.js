import { inFile } from './in-file.js';

const inPackage = (...names) => names.map((name) => `packages/launcher-process/src/${name}.ts`);
const clauses = (...numbers) => numbers.map((number) => `LAUNCH-${number}`);

const harmlessInProcess = [
  ...inFile('job-caches.ts', 'An empty cache may be copied like any other.', {
    code: 'job.cache.length === 0',
    replacement: 'false',
  }),
  ...inFile(
    'job-caches.ts',
    'Access is missing only if `connect` throws, and the attempt then fails either way.',
    { code: 'access?.close', replacement: 'access.close' },
  ),
  ...inFile(
    'localize.ts',
    'It only words the failure of a copy, which fails the attempt in any case.',
    '`${place}. ${message}`',
    '{ cause }',
    ".replace(/\\.$/, '')",
  ),
  ...inFile(
    'localize.ts',
    'A copy that is not aborted only makes `releaseJob` wait for its end.',
    '{ signal }',
  ),
  ...inFile(
    'disk-scratch.ts',
    'Only a sorter with a bug reads a closed file, or past the end of one.',
    { code: '!this.readers.has(reader)', replacement: 'false' },
    "'CLOSED'",
    { code: 'count === 0', replacement: 'false' },
    "'CORRUPT_DATA'",
  ),
  ...inFile('task-logs.ts', '`onOutput` is not part of the port.', {
    code: '(text) =>\n      this.onOutput?.(attempt, text)',
    replacement: '() => undefined',
  }),
  ...inFile(
    'task-logs.ts',
    'One log or one character more or less is within the limits.',
    { code: 'this.logs.size <= MAX_LOGS', replacement: 'this.logs.size < MAX_LOGS' },
    { code: 'lost <= 0', replacement: 'lost < 0' },
  ),
  ...inFile(
    'task-logs.ts',
    'The tail is cut again as it is read, so cutting it sooner or a little later changes nothing.',
    { code: 'this.tail.length > 2 * this.halfLength', replacement: 'true' },
    {
      code: 'this.tail.length > 2 * this.halfLength',
      replacement: 'this.tail.length >= 2 * this.halfLength',
    },
    { code: '2 * this.halfLength', replacement: '2 / this.halfLength' },
  ),
  ...inFile(
    'task-logs.ts',
    'It only saves making an empty file.',
    { code: "text === ''", replacement: 'false' },
    { code: "text === ''", replacement: '"Stryker was here!"' },
  ),
  ...inFile(
    'task-logs.ts',
    'A launcher may add words of its own to a log.',
    "private tail = ''",
    "this.tail = '';",
    "?? '')",
  ),
  ...inFile(
    'tracker-folder.ts',
    "The folder is the launcher's alone, so it may remove other names too.",
    { code: 'OWN_NAME.test(name)', replacement: 'true' },
    { code: '/^(attempt_.*|cache|userlogs)$/', replacement: '/(attempt_.*|cache|userlogs)$/' },
    { code: '/^(attempt_.*|cache|userlogs)$/', replacement: '/^(attempt_.*|cache|userlogs)/' },
  ),
  ...inFile('tracker-folder.ts', 'No file has that name.', '?? []'),
  ...inFile('attempt-spaces.ts', 'No file has that name.', ': []'),
  ...inFile(
    'in-process.ts',
    '`inProcessDiskLauncher` always gives a `localize`.',
    '(_attempt, _scratch, run) => run({})',
  ),
  ...inFile(
    'in-process.ts',
    '`mapred.child.env` is a configuration key that the port leaves to each launcher.',
    { code: 'if (variable)', replacement: 'false' },
    { code: 'function sharedEnvironment', until: '${remedy}`);\n}' },
  ),
  ...inFile('disk-scratch.ts', 'No file has that name.', 'readonly string[] = []', 'return [];'),
  ...inFile(
    'localize.ts',
    'Where files lie in the folder, and their modes, are free.',
    { code: "join(directory, 'files', name)", replacement: '""' },
    "setModes(join(directory, 'files')",
  ),
  ...inFile('disk-scratch.ts', 'Where files lie in the folder is free.', "'work'"),
  ...inFile(
    'localize.ts',
    'A damaged archive fails the attempt, with a code that no clause fixes.',
    { code: "isErrno(cause, 'ENOSPC')", replacement: 'true' },
    "'INVALID_JOB'",
  ),
  ...inFile(
    'task-logs.ts',
    'A log older than the last 1,000 may go, and a log may have what is printed after its end.',
    { code: '!old.isClosed', replacement: 'false' },
    { code: 'if (this.isClosed)', replacement: 'false' },
  ),
  ...inFile(
    'task-logs.ts',
    'More than half of the limit is still held, and a Buffer becomes the same text.',
    { code: 'this.tail = this.tail.slice(-this.halfLength)', replacement: '+this.halfLength' },
    "'utf8'",
  ),
  ...inFile(
    'attempt-spaces.ts',
    'A reduce has no such files, so `mapOutput` still rejects with NOT_FOUND.',
    { code: "task.type === 'map'", replacement: 'true' },
  ),
];

const harmlessInChild = [
  ...inFile(
    'child/launcher.ts',
    'Whether a process is kept, and for which attempts of its own job, is free.',
    'last.type === type || reducesFollowMaps(job)',
    { code: 'function reducesFollowMaps', until: 'share === 1;\n}' },
    { code: 'function attemptsPerProcess', until: ': most;' },
    '(process) => process.type === type',
    { code: '[...idle].filter(isUnwanted)', replacement: '[...idle]' },
    { code: 'process.job === job', replacement: 'true' },
  ),
  ...inFile('child/launcher.ts', 'A launcher need not declare it.', 'isIsolated: true'),
  ...inFile(
    'task-loop.ts',
    "Events of a task's HDFS client only add to a trace, and no clause promises them.",
    "(event) =>\n    send({ kind: 'event', event })",
  ),
  ...inFile('task-loop.ts', 'Both streams are pipes, which have a handle.', {
    code: '(stream as {',
    until: '?.setBlocking',
  }),
  ...inFile(
    'task-loop.ts',
    'Without it the process exits, and the attempt fails with what Node printed.',
    "process.on('uncaughtException'",
  ),
  ...inFile(
    'task-process-handle.ts',
    'It only words why a process has exited.',
    { code: 'private explainExit', until: '${tail}`}`;\n  }' },
    "private stderrTail = ''",
    "this.stderrTail = '';",
    '(this.stderrTail + text).slice(-4 * TAIL_LENGTH)',
  ),
  ...inFile(
    'task-process-handle.ts',
    'Whether a process is kept, and for which attempts of its own job, is free.',
    'this.attemptCount++',
  ),
  ...inFile(
    'task-process-handle.ts',
    'Both streams are pipes, and a process prints only once it has been given an attempt.',
    'this.child.stdout?.setEncoding',
    'this.child.stderr?.setEncoding',
    'this.log?.write',
  ),
  ...inFile('task-process-handle.ts', 'UTF-8 is the default.', "'utf8'"),
  ...inFile(
    'task-process-handle.ts',
    'Only macOS looks at the folders.',
    'private folders: string[] = []',
    '[message.directory]',
  ),
  ...inFile(
    'task-process-handle.ts',
    'The listener is there only during a run, and has nothing to end after one.',
    { code: '(): void => this.run?.end', replacement: 'this.run.end' },
    "signal.removeEventListener('abort'",
  ),
  ...inFile(
    'task-process-handle.ts',
    'It only saves killing a tree twice.',
    { code: '!this.hasExited', replacement: 'true' },
    'this.wasKilled = true',
    { code: '!this.wasKilled', replacement: 'true' },
  ),
  ...inFile(
    'task-process-handle.ts',
    "Events of a task's HDFS client only add to a trace, and no clause promises them.",
    { code: "message.kind === 'event'", replacement: 'false' },
    { code: "message.kind === 'event'", replacement: '""' },
  ),
  ...inFile(
    'task-process-handle.ts',
    'A call on the umbilical rejects only after a kill, which has ended the run.',
    '(error: unknown) => run.end(messageOf(error))',
  ),
  ...inFile('task-process-handle.ts', 'The callback of `send` takes the error.', {
    code: 'this.child.connected',
    replacement: 'true',
  }),
  ...inFile(
    'task-processes.ts',
    'Only `howdah run` starts spare processes, and not through the port.',
    { code: 'startSpare(heapMb: number): void {', until: 'this.spares.add(spare);\n  }' },
    { code: 'const spare = [...this.spares].find', until: '=== heapMb)' },
    { code: 'spare && this.spares.delete(spare)', replacement: 'false' },
    {
      code: 'spare && this.spares.delete(spare)',
      replacement: 'spare || this.spares.delete(spare)',
    },
    { code: 'const ends =', until: "'exit'))" },
  ),
  ...inFile(
    'task-processes.ts',
    "The heap's limit and the Ctrl-C of a terminal are outside the port.",
    { code: '[...COLLECTOR_FLAGS, `--max-old-space-size=${heapMb}`]', replacement: '[]' },
    'detached: true',
  ),
  ...inFile(
    'task-processes.ts',
    "Only a mark's name is looked for.",
    "[this.mark]: '1', [mark]: '1'",
  ),
  ...inFile('child/umbilical.ts', 'Any distinct ids will do.', '++lastRequestId'),
  ...inFile(
    'child/umbilical.ts',
    'It frees a finished shuffle sooner, and `close` frees it in any case.',
    { code: "event.type === 'shuffle.ended'", replacement: 'false' },
    { code: "event.type === 'shuffle.ended'", replacement: '""' },
    '() => open.delete(String(id))',
  ),
  ...inFile(
    'task-loop.ts',
    "It only fails a stuck job before the TaskTracker's timeout does.",
    '(work, type) => whenStuck(work(), waitingForAttempt(type), sendFailure)',
  ),
  ...inFile('task-process-handle.ts', 'No clause fixes the code of a crash.', "'TASK_FAILED'"),
  ...inFile(
    'task-process-handle.ts',
    'The next case ends the run in the same way, since `done` has no diagnostics.',
    { code: "case 'done':", until: 'run.end();', replacement: "case 'done':" },
  ),
  ...inFile(
    'child/umbilical.ts',
    '`TaskRunner` makes no call once it has succeeded, and a failure ends the process.',
    { code: '!isClosed', replacement: 'true' },
    { code: 'isClosed = true', replacement: 'false' },
  ),
];

/**
 * See `subjects.js`. The files that both launchers use are mutated under the cheaper one. The formats
 * of archives, the heap's size and the tasks' variables are outside the port, and have their own tests.
 */
export const launchers = [
  {
    name: 'in-process',
    port: 'launcher',
    files: [
      'packages/mr-core/src/launcher/attempt-spaces.ts',
      'packages/mr-core/src/launcher/in-process.ts',
      ...inPackage(
        'disk-launcher',
        'disk-scratch',
        'task-logs',
        'tracker-folder',
        'cache/job-caches',
        'cache/localize',
      ),
    ],
    module:
      "export { inProcessDiskLauncher as default } from './packages/launcher-process/src/disk-launcher.ts';",
    bundled: ['@howdah/mr-core'],
    // It has no timer and no pool.
    leftOut: clauses(42, 43),
    harmless: harmlessInProcess,
  },
  {
    name: 'child-process',
    port: 'launcher',
    files: inPackage(
      'child/access',
      'child/launcher',
      'child/task-loop',
      'child/task-process-handle',
      'child/task-processes',
      'child/umbilical',
    ),
    module:
      "export { childProcessLauncher as default } from './packages/launcher-process/src/child/launcher.ts';",
    programs: { 'task/process.js': 'packages/launcher-process/src/task-process.ts' },
    // These start many processes, to try what the two launchers share.
    leftOut: clauses(2, 19, 21, 31, 32, 33, 34, 35, 37, 38, 41, 42, 43, 44, 48),
    harmless: harmlessInChild,
  },
];
