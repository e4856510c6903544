import { Simulation } from '@howdah/simulator';
import { describe, expect, test } from 'vitest';
import { connect, drain, outcomes, upTo, watch } from './support.js';

const frame = (n) => Uint8Array.of(n);
const numbers = ({ frames }) => frames.map(([n]) => n);
const sendAll = (connection, count) => upTo(count).forEach((n) => watch(connection.send(frame(n))));

/** Whether one host can connect to another within a second. */
async function reaches(sim, from, to) {
  const { address } = await sim.run(
    sim
      .host(to)
      .environment()
      .transport.listen(() => undefined),
  );
  const connecting = watch(sim.host(from).environment().transport.connect(address));
  await sim.runFor(1000);
  return connecting.state === 'resolved';
}

describe('a healthy network', () => {
  test('keeps order within a connection, and not between two', async () => {
    const firsts = await outcomes(async (sim) => {
      const [one, two] = [await connect(sim), await connect(sim)];
      const [readOne, readTwo] = [drain(one.far), drain(two.far)];
      sendAll(one.near, 20);
      sendAll(two.near, 20);
      await sim.step();
      const first = readOne.frames.length > 0 ? 'one' : 'two';
      await sim.runFor(10);
      expect([numbers(readOne), numbers(readTwo)]).toEqual([upTo(20), upTo(20)]);
      return first;
    }, 10);
    expect(firsts).toEqual(['one', 'two']);
  });

  test('takes the latency plus the transfer time, times the slowdown', async () => {
    const sim = new Simulation(1, { network: { latencyMs: [5, 5], bytesPerSecond: 1000 } });
    const { near, far } = await connect(sim);
    const twoFramesMs = async () => {
      const startMs = sim.clock.elapsedMs;
      for (const sizeBytes of [100, 200]) void near.send(new Uint8Array(sizeBytes));
      await sim.run(far.receive().then(() => far.receive()));
      return sim.clock.elapsedMs - startMs;
    };
    expect(await twoFramesMs()).toBe(305);
    sim.network.slow('b', 10);
    expect(await twoFramesMs()).toBe(3050);
    sim.network.slow('b', 1);
    expect(await twoFramesMs()).toBe(305);
  });

  test.each([
    [4200, 0],
    [5, 65_536],
  ])('stops a sender of %i frames of %i bytes until the reader reads', async (count, sizeBytes) => {
    const sim = new Simulation(1);
    const { near, far } = await connect(sim);
    const sends = upTo(count).map(() => watch(near.send(new Uint8Array(sizeBytes))));
    await sim.runFor(1000);
    expect([sends[0].state, sends.at(-1).state]).toEqual(['resolved', 'pending']);
    drain(far);
    await sim.runFor(1000);
    expect(sends.at(-1).state).toBe('resolved');
  });

  test('refuses a connection to an unused address, and an address on another host', async () => {
    const sim = new Simulation(1);
    const { transport } = sim.host('a').environment();
    sim.host('b');
    const calls = [
      ...['b:1', 'nowhere:1', 'nonsense'].map(transport.connect),
      transport.listen(() => undefined, 'b:1'),
    ].map(watch);
    await sim.runFor(10);
    expect(calls.map(({ state }) => state)).toEqual([
      ...Array(3).fill('CONNECTION_REFUSED'),
      'INVALID_ARGUMENT',
    ]);
  });
});

describe('a cut', () => {
  test('ends the connections between two hosts, both ways, and no others', async () => {
    const sim = new Simulation(1);
    const links = [
      await connect(sim, 'a', 'b'),
      await connect(sim, 'b', 'a'),
      await connect(sim, 'a', 'c'),
    ];
    const ends = links.flatMap(({ near, far }) => [drain(near), drain(far)]);
    const blocked = watch(links[0].near.send(new Uint8Array(1_000_000)));
    sim.network.cut('a', 'b');
    await sim.runFor(100);
    expect(ends.map(({ hasEnded }) => hasEnded)).toEqual([true, true, true, true, false, false]);
    expect([blocked.state, ends[1].frames]).toEqual(['CONNECTION_LOST', []]);
    expect(sim.network.connections('a')).toBe(1);
    expect(await reaches(sim, 'a', 'b')).toBe(true);
  });

  test.each(['afterFrames', 'afterBytes'])(
    'can be timed with %s, which counts one route and acts once',
    async (faultMethod) => {
      const sim = new Simulation(1);
      const [chosen, beside] = [await connect(sim), await connect(sim, 'c', 'b')];
      const read = drain(chosen.far);
      let acts = 0;
      sim.network[faultMethod](
        faultMethod === 'afterFrames' ? 3 : 25,
        { from: 'a', to: 'b' },
        () => {
          acts++;
          sim.network.cut('a', 'b');
        },
      );
      sim.network[faultMethod](1, {}, () => acts++).unsubscribe();
      sim.network[faultMethod](1, { address: 'b:1' }, () => acts++);
      for (const end of [beside.near, chosen.far, chosen.near]) {
        for (const n of upTo(9)) void end.send(new Uint8Array(10).fill(n));
      }
      await sim.runFor(100);
      expect([numbers(read), read.hasEnded, acts]).toEqual([[0, 1, 2], true, 1]);
    },
  );
});

describe('a partition', () => {
  test('delays frames, connects and closes without an error, until it heals', async () => {
    const sim = new Simulation(1);
    const { near, far, address } = await connect(sim);
    const read = drain(far);
    sendAll(near, 5);
    sim.network.partition('a', 'b');
    near.close();
    const { transport } = sim.host('a').environment();
    const connects = [address, 'b:1'].map((to) => watch(transport.connect(to)));
    const seen = () => [numbers(read), read.hasEnded, ...connects.map(({ state }) => state)];
    await sim.runFor(1e6);
    expect(seen()).toEqual([[], false, 'pending', 'pending']);
    sim.network.heal();
    await sim.runFor(100);
    expect(seen()).toEqual([upTo(5), true, 'resolved', 'CONNECTION_REFUSED']);
  });

  test('separates only the sides that it names, and heals by name', async () => {
    const sim = new Simulation(1);
    for (const name of 'abcd') sim.host(name);
    const reachable = async (...pairs) => {
      const open = [];
      for (const pair of pairs) if (await reaches(sim, ...pair)) open.push(pair);
      return open;
    };
    sim.network.partition(['a', 'b'], 'c');
    expect(await reachable('ab', 'ac', 'cb', 'ad', 'dc')).toEqual(['ab', 'ad', 'dc']);
    sim.network.partition('d');
    expect(await reachable('ad', 'dd', 'de', 'ae')).toEqual(['dd', 'ae']);
    sim.network.heal('c');
    expect(await reachable('ac', 'cd')).toEqual(['ac']);
  });
});

test('a fault on a host that does not exist is an error', () => {
  const sim = new Simulation(1);
  sim.host('node1');
  const { network } = sim;
  for (const fault of [
    () => network.cut('node1', 'node2'),
    () => network.partition('node1', ['node2']),
    () => network.heal('node2'),
    () => network.slow('node2', 2),
    () => network.afterFrames(1, { to: 'node2' }, () => undefined),
  ]) {
    expect(fault).toThrow('There is no host called node2, only: node1.');
  }
});
