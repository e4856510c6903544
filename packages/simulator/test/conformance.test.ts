import { storageSuite, transportSuite } from '@howdah/conformance';
import { Simulation } from '@howdah/simulator';
import { describe, test } from 'vitest';

/** Gives each trial a new simulation, with a seed of its own. */
function simulated(make) {
  let [sim, seed] = [new Simulation(0), 0];
  return {
    test,
    strict: true,
    factory: (options?) => make(sim, options),
    clock: () => sim.clock,
    drive: (trial) => (sim = new Simulation(++seed)).run(trial),
  };
}

describe('the simulated network', () => {
  transportSuite(
    simulated((sim) => ({
      ...sim.host('server').environment().transport,
      // Dials come from another host, so that every frame crosses the network.
      connect: sim.host('client').environment().transport.connect,
    })),
  );
});

describe('the simulated disk', () => {
  let disks = 0;
  storageSuite(
    simulated((sim, { location = undefined } = {}) => {
      const host = sim.host('node1');
      if (location) return host.disk(location).open();
      return host.disk(`disk${disks++}`, { capacityBytes: 16 * 2 ** 20 }).open();
    }),
  );
});
