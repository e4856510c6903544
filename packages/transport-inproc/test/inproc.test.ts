import { transportSuite } from '@howdah/conformance';
import factory, { inproc } from '@howdah/transport-inproc';
import { expect, test } from 'vitest';

transportSuite({ test, factory, strict: true, quick: true });

test('each transport is a network of its own', async () => {
  const [one, other] = [inproc(), inproc()];
  const { address } = await one.listen(() => undefined);
  await expect(other.connect(address)).rejects.toMatchObject({ code: 'CONNECTION_REFUSED' });
  expect((await other.listen(() => undefined, address)).address).toBe(address);
});

test('a free address is never one that was chosen by hand', async () => {
  const transport = inproc();
  await transport.listen(() => undefined, 'inproc:1');
  expect((await transport.listen(() => undefined)).address).toBe('inproc:2');
});

test('a frame is handed over, not copied', async () => {
  const transport = inproc();
  const frame = new Uint8Array(10);
  const { address } = await transport.listen((far) => void far.send(frame));
  expect(await (await transport.connect(address)).receive()).toBe(frame);
});

test('empty frames fill the window too, and a close fails the senders that wait', async () => {
  const transport = inproc();
  const listener = await transport.listen(() => undefined);
  const near = await transport.connect(listener.address);
  const sends = Array.from({ length: 2000 }, () => near.send(new Uint8Array(0)));
  await listener.close();
  const results = await Promise.allSettled(sends);
  expect(results[0]).toMatchObject({ status: 'fulfilled' });
  expect(results.at(-1)).toMatchObject({ reason: { code: 'CONNECTION_LOST' } });
});

test.each([['café'], [42], [[1, 2]], [new ArrayBuffer(2)], [Uint16Array.of(300)], [undefined]])(
  'sending %o is refused, and the connection still works',
  async (value) => {
    const transport = inproc();
    let accept;
    const accepted = new Promise((resolve) => (accept = resolve));
    const near = await transport.connect((await transport.listen(accept)).address);
    await expect(near.send(value)).rejects.toMatchObject({
      code: 'INVALID_ARGUMENT',
      message: expect.stringContaining('new TextEncoder().encode'),
    });
    await near.send(Uint8Array.of(7));
    expect(await (await accepted).receive()).toEqual(Uint8Array.of(7));
    near.close();
  },
);
