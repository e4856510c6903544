import { Simulation } from '@howdah/simulator';

/** A suite's options that give each trial a new simulation, with a seed of its own. */
function simulated(make) {
  let [sim, seed] = [new Simulation(0), 0];
  return {
    factory: (options?) => make(sim, options),
    clock: () => sim.clock,
    drive: (trial) => (sim = new Simulation(++seed)).run(trial),
  };
}

export function simulatedNetwork() {
  return simulated((sim) => ({
    ...sim.host('server').environment().transport,
    // Connections come from another host, so that every frame crosses the network.
    connect: sim.host('client').environment().transport.connect,
  }));
}

export function simulatedDisk() {
  let disks = 0;
  const known = new Set();
  return simulated((sim, { location = `disk${disks++}` } = {}) => {
    const options = known.has(location) ? undefined : { capacityBytes: 16 * 2 ** 20 };
    known.add(location);
    return sim.host('node1').disk(location, options).open();
  });
}
