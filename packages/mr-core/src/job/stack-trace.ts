import { isHowdahError, type JobBundle } from '@howdah/contracts';
import { utf8 } from '@howdah/io';
import { originalPositionFor, sourceContentFor, TraceMap } from '@jridgewell/trace-mapping';

/** What a bundle is called in the engine's stack traces. */
export const BUNDLE_NAME = 'howdah-job.js';

/** The lines that the `Function` constructor puts before a body. */
const HEADER_LINES = 2;
const MAX_TEXT_LENGTH = 2000;
/** How a frame starts, up to its file: `at map (` in V8, and `map@` in Firefox. */
const CALLER = /at (?:async )?(?:(\S+) .*?)?|^(?:async\*)?(?:(\w+)|\S*)@/;
const BUNDLE_FRAME = new RegExp(`(?:${CALLER.source})${BUNDLE_NAME}:(\\d+):(\\d+)`, 'gm');

/**
 * What a job's code threw, described in terms of the user's own files: the message, the line of source,
 * and the user's stack frames without the framework's.
 */
export function explainThrown(thrown: unknown, bundle: JobBundle): string {
  const isError = thrown instanceof Error;
  const message = isHowdahError(thrown) ? thrown.message : isError ? String(thrown) : show(thrown);
  const frames =
    isError && bundle.sourceMap ? userFrames(thrown.stack ?? '', bundle.sourceMap) : [];
  return [...shorten(message, MAX_TEXT_LENGTH).split('\n'), ...frames]
    .map((line) => `  ${line}`)
    .join('\n');
}

/**
 * `explainThrown` below a `heading` that says what failed. The first line of the one is joined
 * to the first line of the other, since logs and graders often show no more than that.
 */
export function explainFailure(heading: string, thrown: unknown, bundle: JobBundle): string {
  const [what, ...details] = heading.split('\n');
  const [cause = '', ...frames] = explainThrown(thrown, bundle).split('\n');
  return [`${what}: ${cause.trim()}`, ...details, ...frames, ...shippingAdvice(thrown)].join('\n');
}

/** For an error of Node's `fs` about a relative path that leads to no file. */
function shippingAdvice(thrown: unknown): string[] {
  const { code, syscall, path } = Object(thrown) as Record<string, unknown>;
  const isRead = /^(access|l?stat|open|opendir|scandir)$/.test(String(syscall));
  if (code !== 'ENOENT' || !isRead || typeof path !== 'string' || path.startsWith('/')) return [];
  const parts = path.split('/').filter((part) => part !== '.' && part !== '');
  const how = parts.includes('..') ? `${path}, and open it as ${parts.at(-1)}` : parts[0];
  const rule = 'On a cluster or on Spark, a task has only the files that are shipped with its job.';
  return how ? [`  ${rule} If this is a side file, ship it with --files ${how}.`] : [];
}

/** `bundle` with its source map inside, where a debugger finds it. */
export function withInlineSourceMap({ code, sourceMap }: JobBundle): JobBundle {
  if (!sourceMap) return { code };
  const map = JSON.parse(sourceMap) as { mappings: string };
  const shifted = JSON.stringify({ ...map, mappings: ';'.repeat(HEADER_LINES) + map.mappings });
  const base64 = btoa(Array.from(utf8(shifted), (byte) => String.fromCharCode(byte)).join(''));
  return {
    code: `${code}\n//# sourceMappingURL=data:application/json;base64,${base64}`,
    sourceMap,
  };
}

function userFrames(stack: string, sourceMap: string): string[] {
  const map = new TraceMap(sourceMap);
  const lines: string[] = [];
  for (const [, inV8, inFirefox, bundleLine, bundleColumn] of stack.matchAll(BUNDLE_FRAME)) {
    if (Number(bundleLine) <= HEADER_LINES) continue;
    const position = { line: Number(bundleLine) - HEADER_LINES, column: Number(bundleColumn) - 1 };
    const { source, line, column } = originalPositionFor(map, position);
    // The code that the bundler adds has no path.
    if (!source?.startsWith('/')) continue;
    const isFirst = lines.length === 0;
    const name = (inV8 ?? inFirefox)?.replace(/^\w+\./, '').replace(/^(eval|anonymous)$/, '');
    const place = `${source}:${line}:${column + 1}`;
    lines.push(`  at ${name ? `${name} (${place})` : place}`);
    const code = isFirst && sourceContentFor(map, source)?.split(/\r\n|\r|\n/)[line - 1];
    if (code) lines.push(`    ${line} | ${shorten(code.trim(), 160)}`);
  }
  return lines;
}

/** Any value, short and on one line, for a message. */
export function show(value: unknown): string {
  const readable = (_name: string, item: unknown): unknown => {
    if (typeof item === 'bigint') return `${item}n`;
    if (item instanceof Map || item instanceof Set) return listed(item);
    return item instanceof Uint8Array ? showBytes(item) : item;
  };
  try {
    if (value instanceof Uint8Array) return `"${showBytes(value)}"`;
    const text =
      typeof value === 'object' || typeof value === 'string'
        ? JSON.stringify(value, readable)
        : String(value);
    return shorten(text, 200);
  } catch {
    return 'an object that contains itself';
  }
}

/** JSON would show either as `{}`. */
function listed(container: Map<unknown, unknown> | Set<unknown>): object {
  return { [container instanceof Map ? 'Map' : 'Set']: [...container] };
}

/** Printable ASCII as it is, and other bytes in hex, since they may not be text at all. */
function showBytes(bytes: Uint8Array): string {
  const shown = Array.from(bytes.subarray(0, 201), (byte) =>
    byte >= 0x20 && byte < 0x7f
      ? String.fromCharCode(byte)
      : `\\x${byte.toString(16).padStart(2, '0')}`,
  );
  return shorten(shown.join(''), 200);
}

function shorten(text: string, maxLength: number): string {
  return text.length > maxLength ? `${text.slice(0, maxLength).toWellFormed()}...` : text;
}
