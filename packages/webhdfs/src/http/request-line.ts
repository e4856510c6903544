import type { Socket } from 'node:net';

const LINE_FEED = 0x0a;

/**
 * Percent-escapes the bytes above 127 in a connection's first line, and then calls `parse`. Hadoop's
 * client sends a name such as `é` as raw UTF-8, which Node's parser refuses before any handler runs.
 * @param maxBytes - A longer line is handed on unfinished, for the parser to refuse.
 */
export function escapeRequestLine(socket: Socket, maxBytes: number, parse: () => void): void {
  const escaped: Buffer[] = [];
  let seenBytes = 0;
  socket.on('data', function take(chunk: Buffer) {
    const end = chunk.indexOf(LINE_FEED);
    const line = end < 0 ? chunk : chunk.subarray(0, end);
    escaped.push(escape(line));
    seenBytes += line.length;
    if (end < 0 && seenBytes <= maxBytes) return;
    socket.off('data', take).pause();
    socket.unshift(Buffer.concat([...escaped, chunk.subarray(line.length)]));
    parse();
    socket.resume();
  });
}

function escape(bytes: Buffer): Buffer {
  const percent = (byte: string): string => `%${byte.charCodeAt(0).toString(16)}`;
  return Buffer.from(bytes.toString('latin1').replace(/[\x80-\xff]/g, percent), 'latin1');
}
