/* What a second process does with a connection. The caller's first frame names it. */
import { MAX_FRAME_BYTES, type Connection } from '@howdah/contracts';
import { echo, frameMaker, sendAll } from './deliveries.js';

/** The sizes that a stream goes round. The large one is still on its way at almost any moment. */
const STREAM_SIZES = [5, 0, 70_000, 300, 1_500_000];
/** How many frames of the stream `sendAndClose` sends. */
export const LAST_FRAMES = 4 * STREAM_SIZES.length;

/** Gives each frame of an endless stream, which is the same in every process. */
export function streamFrames(): (index: number) => Uint8Array {
  const frameOf = frameMaker(Math.max(...STREAM_SIZES));
  return (index) => frameOf(index, STREAM_SIZES[index % STREAM_SIZES.length]);
}

/** Each of these may reject, once the connection has ended. */
export const behaviours = {
  echo,
  ignore: (): Promise<void> => Promise.resolve(),
  async stream(connection: Connection): Promise<void> {
    const frameAt = streamFrames();
    for (let index = 0; ; index++) await connection.send(frameAt(index));
  },
  /** Leaves more unsent than the system's buffers take. */
  async flood(connection: Connection): Promise<void> {
    const frame = new Uint8Array(MAX_FRAME_BYTES);
    await Promise.all([connection.send(frame), connection.send(frame)]);
  },
  async sendAndClose(connection: Connection): Promise<void> {
    const frameAt = streamFrames();
    await sendAll(
      connection,
      Array.from({ length: LAST_FRAMES }, (_, index) => frameAt(index)),
    );
    connection.close();
  },
};

/** The name of one of the {@link behaviours}. */
export type Behaviour = keyof typeof behaviours;
