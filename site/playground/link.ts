import { HowdahError } from '@howdah/contracts';
import { MAX_JOB_BYTES, MAX_TEXT_BYTES, scenarioSchema, type Scenario } from './scenario.js';

/** The longest part of a link after its `#`. */
export const MAX_LINK_LENGTH = 32_000;

const VERSION = '1';
/** Room for the largest scenario, even if JSON spells out every character of it. */
const MAX_JSON_BYTES = 8 * (MAX_JOB_BYTES + MAX_TEXT_BYTES);
const LIMIT = `${MAX_LINK_LENGTH.toLocaleString('en')} characters`;

/**
 * A scenario as the end of a link: `#v1.`, then its JSON, deflated, in base64url.
 * @throws `INVALID_ARGUMENT` if that is too long.
 */
export async function toFragment(scenario: Scenario): Promise<string> {
  const json = new Blob([JSON.stringify(scenario)]).stream();
  const packed = await new Response(
    json.pipeThrough(new CompressionStream('deflate')),
  ).arrayBuffer();
  const base64 = btoa(
    Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(''),
  );
  const fragment = `#v${VERSION}.${base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
  if (fragment.length <= MAX_LINK_LENGTH) return fragment;
  throw invalidLink(`This run does not fit in a link of ${LIMIT}. Use a shorter text.`);
}

/**
 * The scenario that {@link toFragment} packed.
 * @throws `INVALID_ARGUMENT`
 */
export async function fromFragment(fragment: string): Promise<Scenario> {
  if (fragment.length > MAX_LINK_LENGTH) {
    throw invalidLink(
      `This link is too long: the limit is ${LIMIT}. Ask for one with a shorter text.`,
    );
  }
  const [, version, payload = ''] = /^#v(\d{1,6})\.(.*)$/.exec(fragment) ?? [];
  if (version && version !== VERSION) {
    throw invalidLink(
      `This link has version ${version}, and this playground reads version ${VERSION}. ` +
        'Open it on the site that made it.',
    );
  }
  const json = await unpack(payload).catch((error: unknown) => {
    if (error instanceof HowdahError) throw error;
    throw invalidLink(
      'This link is damaged, or was cut short. Ask for it again, and copy all of it.',
    );
  });
  const { data, error } = scenarioSchema.safeParse(json);
  if (data) return data;
  const field = String(error.issues[0]!.path[0] ?? 'scenario');
  throw invalidLink(`This link's "${field}" is missing, wrong or too large. Ask for a new link.`);
}

async function unpack(payload: string): Promise<unknown> {
  const binary = atob(payload.replaceAll('-', '+').replaceAll('_', '/'));
  let sizeBytes = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      sizeBytes += chunk.length;
      if (sizeBytes <= MAX_JSON_BYTES) return stream.enqueue(chunk);
      stream.terminate();
    },
  });
  const packed = new Blob([Uint8Array.from(binary, (letter) => letter.charCodeAt(0))]).stream();
  const json = await new Response(
    packed.pipeThrough(new DecompressionStream('deflate')).pipeThrough(limit),
  ).text();
  if (sizeBytes <= MAX_JSON_BYTES) return JSON.parse(json);
  throw invalidLink(
    'This link unpacks to more than a run may hold. Ask for one with a shorter text.',
  );
}

function invalidLink(message: string): HowdahError {
  return new HowdahError('INVALID_ARGUMENT', message);
}
