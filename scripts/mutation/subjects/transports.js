const WINDOW = 'The sender waits a little earlier or later, and the spec leaves that amount free.';
const MESSAGE = 'It is only a part of a message, which no clause fixes.';
const CAUSE = "An error's `cause` is no part of the spec.";
const OWN_UNREAD =
  'The spec leaves free whether an end that has closed still gives its unread frames.';
const BAD_ADDRESS = 'Only text that is no address fares differently. The spec leaves that free.';
const EMPTY_HOST = 'An empty host is neither an IP address nor a name, so no clause covers it.';
const BATCHING = 'The same bytes leave, in more or fewer system calls.';
const COPY = 'The same bytes are given, as a copy in place of a view.';

/** See `subjects.js`. */
export const transports = [
  {
    name: 'inproc',
    port: 'transport',
    files: ['packages/transport-inproc/src'],
    module: "export { default } from './packages/transport-inproc/src/index.ts';",
    harmless: [
      { file: 'connection.ts', code: '256 * 1024', why: WINDOW },
      { file: 'connection.ts', code: "checkBytes(frame, 'send')", why: MESSAGE },
      {
        file: 'connection.ts',
        code: 'this.unreadBytes >= WINDOW_BYTES',
        replacement: 'this.unreadBytes > WINDOW_BYTES',
        why: WINDOW,
      },
      {
        file: 'connection.ts',
        code: 'this.unreadBytes < WINDOW_BYTES',
        replacement: 'true',
        why: 'A sender that is woken too early checks again, and goes on waiting.',
      },
      {
        file: 'connection.ts',
        code: 'this.unreadBytes < WINDOW_BYTES',
        replacement: 'this.unreadBytes <= WINDOW_BYTES',
        why: 'A sender that is woken too early checks again, and goes on waiting.',
      },
      {
        file: 'connection.ts',
        code: 'discard(): void {',
        replacement: '{}',
        why: OWN_UNREAD,
        until: '}',
      },
      {
        file: 'index.ts',
        code: 'lastPort++',
        why: 'The addresses are as distinct when they count down.',
      },
    ],
  },
  {
    name: 'tcp',
    port: 'transport',
    files: ['packages/transport-tcp/src'],
    module: "export { default } from './packages/transport-tcp/src/index.ts';",
    harmless: [
      {
        file: 'address.ts',
        code: 'host !== undefined && port <= 65_535',
        replacement: 'true',
        why: BAD_ADDRESS,
      },
      {
        file: 'address.ts',
        code: 'host !== undefined && port <= 65_535',
        replacement: 'host !== undefined || port <= 65_535',
        why: BAD_ADDRESS,
      },
      { file: 'address.ts', code: '?? []', replacement: '["Stryker was here"]', why: BAD_ADDRESS },
      { file: 'address.ts', code: "'INVALID_ARGUMENT'", why: BAD_ADDRESS },
      {
        file: 'address.ts',
        code: '/^(?:',
        replacement: '/(?:\\[(\\S+)\\]|([\\w.-]+)):(\\d+)$/',
        why: BAD_ADDRESS,
        until: '$/',
      },
      {
        file: 'address.ts',
        code: '/^(?:',
        replacement: '/^(?:\\[(\\S+)\\]|([\\w.-]+)):(\\d+)/',
        why: BAD_ADDRESS,
        until: '$/',
      },
      { file: 'connection.ts', code: "checkBytes(frame, 'send')", why: MESSAGE },
      {
        file: 'connection.ts',
        code: 'this.decoder.backlog >= MAX_BACKLOG_CHUNKS',
        replacement: 'true',
        why: WINDOW,
      },
      {
        file: 'connection.ts',
        code: 'this.decoder.backlog >= MAX_BACKLOG_CHUNKS',
        replacement: 'this.decoder.backlog > MAX_BACKLOG_CHUNKS',
        why: WINDOW,
      },
      { file: 'connection.ts', code: 'socket.writableCorked === 0', why: BATCHING },
      {
        file: 'connection.ts',
        code: 'if (socket.writableCorked === 0) {',
        replacement: '{}',
        why: BATCHING,
        until: '}',
      },
      {
        file: 'connection.ts',
        code: 'socket.writableLength < SEND_WINDOW_BYTES',
        replacement: 'socket.writableLength <= SEND_WINDOW_BYTES',
        why: WINDOW,
      },
      {
        file: 'connection.ts',
        code: 'Math.min(maxBytes, MAX_FRAME_BYTES)',
        why: 'The spec lets a transport ignore `maxBytes`.',
      },
      { file: 'connection.ts', code: 'this.failure ??= failure', why: CAUSE },
      { file: 'connection.ts', code: '{ cause: this.failure }', why: CAUSE },
      {
        file: 'framing.ts',
        code: "'incomplete';",
        replacement: '""',
        why: 'The caller treats any text but "too large" as this one.',
      },
      {
        file: 'framing.ts',
        code: 'this.frameBytes > maxBytes',
        replacement: 'false',
        why: 'The spec lets a transport ignore `maxBytes`.',
      },
      {
        file: 'framing.ts',
        code: '!this.partial && first.length >= length',
        replacement: 'false',
        why: COPY,
      },
      {
        file: 'framing.ts',
        code: 'first.length >= length',
        replacement: 'first.length > length',
        why: COPY,
      },
      {
        file: 'index.ts',
        code: "if (bindHost === '') {",
        replacement: 'false',
        why: EMPTY_HOST,
        until: '}',
      },
      {
        file: 'index.ts',
        code: "if (bindHost === '') {",
        replacement: '{}',
        why: EMPTY_HOST,
        until: '}',
      },
      {
        file: 'index.ts',
        code: "bindHost === ''",
        replacement: '"Stryker was here!"',
        why: EMPTY_HOST,
      },
      { file: 'index.ts', code: "'INVALID_ARGUMENT'", why: EMPTY_HOST },
      { file: 'index.ts', code: 'const caller =', why: MESSAGE, until: ';' },
      { file: 'index.ts', code: 'const why =', why: MESSAGE, until: ';' },
      { file: 'index.ts', code: '{ cause }', why: CAUSE },
      {
        file: 'connection.ts',
        code: 'this.decoder.backlog >= MAX_BACKLOG_CHUNKS',
        replacement: 'this.decoder.backlog < MAX_BACKLOG_CHUNKS',
        why: 'Reading then pauses after the first chunk, so the window is only smaller.',
      },
      {
        file: 'connection.ts',
        code: 'if (this.isEnded) return;',
        replacement: 'false',
        why: 'It ends a socket that has ended, and sets a timer that finds nothing to do.',
      },
      {
        file: 'connection.ts',
        code: "socket.on('close', () => clearTimeout(linger))",
        why: 'The timer runs out after 5 s on a socket that is gone, and keeps no process alive.',
      },
      {
        file: 'framing.ts',
        code: 'chunk.length <= length',
        replacement: 'chunk.length < length',
        why: 'It leaves an empty chunk, which the next call removes.',
      },
      {
        file: 'index.ts',
        code: 'asked.host === advertise(bindHost)',
        replacement: 'true',
        why: 'It then always listens on `bindHost`, which is all that the spec asks.',
      },
      { file: 'index.ts', code: 'noDelay: true', why: 'It changes only the speed.' },
    ],
  },
  {
    name: 'websocket',
    port: 'transport',
    files: ['examples/websocket-transport'],
    module: "export { default } from './examples/websocket-transport/index.ts';",
    harmless: [
      {
        file: 'index.ts',
        code: '{ maxPayload: MAX_FRAME_BYTES, perMessageDeflate: false }',
        replacement: '{}',
        why: "The library's own limit is larger, and `send` refuses what is too large.",
      },
      { file: 'index.ts', code: 'inboxBytes > INBOX_BYTES', replacement: 'true', why: WINDOW },
      {
        file: 'index.ts',
        code: 'if (hasEnded) return fail();',
        replacement: 'false',
        why: 'The library then fails the send, which gives the same error.',
      },
      { file: 'index.ts', code: '1024 * 1024', why: WINDOW },
      {
        file: 'index.ts',
        code: 'perMessageDeflate: false',
        why: 'Compression changes only the speed.',
      },
      {
        file: 'index.ts',
        code: 'inboxBytes > INBOX_BYTES',
        replacement: 'inboxBytes >= INBOX_BYTES',
        why: WINDOW,
      },
      {
        file: 'index.ts',
        code: 'inboxBytes <= INBOX_BYTES',
        replacement: 'inboxBytes < INBOX_BYTES',
        why: WINDOW,
      },
    ],
  },
];
