const inPackage = (...names) => names.map((name) => `packages/launcher-process/src/${name}.ts`);
const clauses = (...numbers) => numbers.map((number) => `LAUNCH-${number}`);
/** Entries with one reason, in one file. A text stands for `{ code }`. */
const because = (why, file, entries) =>
  entries.map((entry) => ({ file, why, ...(typeof entry === 'string' ? { code: entry } : entry) }));

const harmlessInProcess = [
  ...because('An empty cache may be copied like any other.', 'job-caches.ts', [
    { code: 'job.cache.length === 0', replacement: 'false' },
  ]),
  ...because(
    'Access is missing only if `connect` throws, and the attempt then fails either way.',
    'job-caches.ts',
    [{ code: 'access?.close', replacement: 'access.close' }],
  ),
  ...because(
    'It only words the failure of a copy, which fails the attempt in any case.',
    'localize.ts',
    ['`${place}. ${message}`', '{ cause }', ".replace(/\\.$/, '')"],
  ),
  ...because(
    'A copy that is not aborted only makes `releaseJob` wait for its end.',
    'localize.ts',
    ['{ signal }'],
  ),
  ...because(
    'Only a sorter with a bug reads a closed file, or past the end of one.',
    'disk-scratch.ts',
    [
      { code: '!this.readers.has(reader)', replacement: 'false' },
      "'CLOSED'",
      { code: 'count === 0', replacement: 'false' },
      "'CORRUPT_DATA'",
    ],
  ),
  ...because('`onOutput` is not part of the port.', 'task-logs.ts', [
    { code: '(text) =>\n      this.onOutput?.(attempt, text)', replacement: '() => undefined' },
  ]),
  ...because('One log or one character more or less is within the limits.', 'task-logs.ts', [
    { code: 'this.logs.size <= MAX_LOGS', replacement: 'this.logs.size < MAX_LOGS' },
    { code: 'lost <= 0', replacement: 'lost < 0' },
  ]),
  ...because(
    'The tail is cut again as it is read, so cutting it sooner or a little later changes nothing.',
    'task-logs.ts',
    [
      { code: 'this.tail.length > 2 * this.halfLength', replacement: 'true' },
      {
        code: 'this.tail.length > 2 * this.halfLength',
        replacement: 'this.tail.length >= 2 * this.halfLength',
      },
      { code: '2 * this.halfLength', replacement: '2 / this.halfLength' },
    ],
  ),
  ...because('It only saves making an empty file.', 'task-logs.ts', [
    { code: "text === ''", replacement: 'false' },
    { code: "text === ''", replacement: '"Stryker was here!"' },
  ]),
  ...because('A launcher may add words of its own to a log.', 'task-logs.ts', [
    "private tail = ''",
    "this.tail = '';",
    "?? '')",
  ]),
  ...because(
    "The folder is the launcher's alone, so it may remove other names too.",
    'tracker-folder.ts',
    [
      { code: 'OWN_NAME.test(name)', replacement: 'true' },
      { code: '/^(attempt_.*|cache|userlogs)$/', replacement: '/(attempt_.*|cache|userlogs)$/' },
      { code: '/^(attempt_.*|cache|userlogs)$/', replacement: '/^(attempt_.*|cache|userlogs)/' },
    ],
  ),
  ...because('No file has that name.', 'tracker-folder.ts', ['?? []']),
  ...because('No file has that name.', 'attempt-spaces.ts', [': []']),
  ...because('`inProcessDiskLauncher` always gives a `localize`.', 'in-process.ts', [
    '(_attempt, _scratch, run) => run({})',
  ]),
  ...because(
    '`mapred.child.env` is a configuration key that the port leaves to each launcher.',
    'in-process.ts',
    [
      { code: 'if (variable)', replacement: 'false' },
      { code: 'function sharedEnvironment', until: '${remedy}`);\n}' },
    ],
  ),
  ...because('No file has that name.', 'disk-scratch.ts', ['readonly string[] = []', '?? []']),
  ...because('Where files lie in the folder, and their modes, are free.', 'localize.ts', [
    { code: "join(directory, 'files', name)", replacement: '""' },
    "setModes(join(directory, 'files')",
  ]),
  ...because('Where files lie in the folder is free.', 'disk-scratch.ts', ["'work'"]),
  ...because(
    'A damaged archive fails the attempt, with a code that no clause fixes.',
    'localize.ts',
    [{ code: "isErrno(cause, 'ENOSPC')", replacement: 'true' }, "'INVALID_JOB'"],
  ),
  ...because(
    'A log older than the last 1,000 may go, and a log may have what is printed after its end.',
    'task-logs.ts',
    [
      { code: '!old.isClosed', replacement: 'false' },
      { code: 'if (this.isClosed)', replacement: 'false' },
    ],
  ),
  ...because(
    'More than half of the limit is still held, and a Buffer becomes the same text.',
    'task-logs.ts',
    [
      { code: 'this.tail = this.tail.slice(-this.halfLength)', replacement: '+this.halfLength' },
      "'utf8'",
    ],
  ),
  ...because(
    'A reduce has no such files, so `mapOutput` still rejects with NOT_FOUND.',
    'attempt-spaces.ts',
    [{ code: "task.type === 'map'", replacement: 'true' }],
  ),
];

const harmlessInChild = [
  ...because(
    'Whether a process is kept, and for which attempts of its own job, is free.',
    'child/launcher.ts',
    [
      { code: 'const canServe =', until: '=== heapMb;' },
      { code: '!canServe', replacement: 'canServe' },
      {
        code: 'process.job !== job.id || !canServe || process.handle.hasExited',
        replacement: 'true',
      },
      { code: 'const { tasksPerProcess }', until: '>= tasksPerProcess)' },
      '(process) => process.type === type',
      { code: '[...idle].filter(isUnwanted)', replacement: '[...idle]' },
      { code: 'process.job === job', replacement: 'true' },
      {
        code: 'for (const process of idle) {',
        until: 'return process.handle;\n    }',
        replacement: '{}',
      },
    ],
  ),
  ...because('With no attempt running, the table is not looked at.', 'child/launcher.ts', [
    { code: 'busy.size > 0', replacement: 'true' },
    { code: 'busy.size > 0', replacement: 'busy.size >= 0' },
    'readProcessTable() : []',
  ]),
  ...because('A launcher need not declare it.', 'child/launcher.ts', ['isIsolated: true']),
  ...because(
    "Events of a task's HDFS client only add to a trace, and no clause promises them.",
    'task-loop.ts',
    ["(event) =>\n    send({ kind: 'event', event })"],
  ),
  ...because('Both streams are pipes, which have a handle.', 'task-loop.ts', [
    { code: '(stream as {', until: '?.setBlocking' },
  ]),
  ...because(
    'Without it the process exits, and the attempt fails with what Node printed.',
    'task-loop.ts',
    ["process.on('uncaughtException'"],
  ),
  ...because('It only words why a process has exited.', 'task-process-handle.ts', [
    { code: 'private explainExit', until: '${tail}`}`;\n  }' },
    "private stderrTail = ''",
    "this.stderrTail = '';",
    '(this.stderrTail + text).slice(-4 * TAIL_LENGTH)',
  ]),
  ...because(
    'Whether a process is kept, and for which attempts of its own job, is free.',
    'task-process-handle.ts',
    ['this.attemptCount++'],
  ),
  ...because(
    'Both streams are pipes, and a process prints only once it has been given an attempt.',
    'task-process-handle.ts',
    ['this.child.stdout?.setEncoding', 'this.child.stderr?.setEncoding', 'this.log?.write'],
  ),
  ...because('UTF-8 is the default.', 'task-process-handle.ts', ["'utf8'"]),
  ...because('Only macOS looks at the folders.', 'task-process-handle.ts', [
    'private folders: string[] = []',
    '[message.directory]',
  ]),
  ...because(
    'The listener is there only during a run, and has nothing to end after one.',
    'task-process-handle.ts',
    [
      { code: '(): void => this.run?.end', replacement: 'this.run.end' },
      "signal.removeEventListener('abort'",
    ],
  ),
  ...because('It only saves killing a tree twice.', 'task-process-handle.ts', [
    { code: '!this.hasExited', replacement: 'true' },
    'this.wasKilled = true',
    { code: '!this.wasKilled', replacement: 'true' },
  ]),
  ...because(
    "Events of a task's HDFS client only add to a trace, and no clause promises them.",
    'task-process-handle.ts',
    [
      { code: "message.kind === 'event'", replacement: 'false' },
      { code: "message.kind === 'event'", replacement: '""' },
    ],
  ),
  ...because(
    'A call on the umbilical rejects only after a kill, which has ended the run.',
    'task-process-handle.ts',
    ['(error: unknown) => run.end(messageOf(error))'],
  ),
  ...because('The callback of `send` takes the error.', 'task-process-handle.ts', [
    { code: 'this.child.connected', replacement: 'true' },
  ]),
  ...because(
    'Only `howdah run` starts spare processes, and not through the port.',
    'task-processes.ts',
    [
      { code: 'startSpare(heapMb: number): void {', until: 'this.spares.add(spare);\n  }' },
      { code: 'const spare = [...this.spares].find', until: '=== heapMb)' },
      { code: 'spare && this.spares.delete(spare)', replacement: 'false' },
      {
        code: 'spare && this.spares.delete(spare)',
        replacement: 'spare || this.spares.delete(spare)',
      },
      { code: 'const ends =', until: "'exit'))" },
    ],
  ),
  ...because(
    "The heap's limit and the Ctrl-C of a terminal are outside the port.",
    'task-processes.ts',
    [{ code: '[`--max-old-space-size=${heapMb}`]', replacement: '[]' }, 'detached: true'],
  ),
  ...because("Only a mark's name is looked for.", 'task-processes.ts', [
    "[this.mark]: '1', [mark]: '1'",
  ]),
  ...because('Any distinct ids will do.', 'child/umbilical.ts', ['++lastRequestId']),
  ...because('The launcher sends the messages in the right order.', 'child/umbilical.ts', [
    { code: 'message.kind !== kind', replacement: 'false' },
  ]),
  ...because(
    'It frees a finished shuffle sooner, and `close` frees it in any case.',
    'child/umbilical.ts',
    [
      { code: "event.type === 'shuffle.ended'", replacement: 'false' },
      { code: "event.type === 'shuffle.ended'", replacement: '""' },
      '() => open.delete(String(id))',
    ],
  ),
  ...because("It only fails a stuck job before the TaskTracker's timeout does.", 'task-loop.ts', [
    '(work, type) => whenStuck(work(), waitingForAttempt(type), sendFailure)',
  ]),
  ...because('No clause fixes the code of a crash.', 'task-process-handle.ts', ["'TASK_FAILED'"]),
  ...because(
    'The next case ends the run in the same way, since `done` has no diagnostics.',
    'task-process-handle.ts',
    [{ code: "case 'done':", until: 'run.end();', replacement: "case 'done':" }],
  ),
  ...because(
    '`TaskRunner` makes no call once it has succeeded, and a failure ends the process.',
    'child/umbilical.ts',
    [
      { code: '!isClosed', replacement: 'true' },
      { code: 'isClosed = true', replacement: 'false' },
    ],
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
