import { hasCode, HowdahError } from '@howdah/contracts';
import { runBalancer, type BalancerRound } from '@howdah/hdfs-core';
import { BALANCER_EXIT_CODES as EXIT_CODES } from '../../exit-codes.js';
import { localTime, longSize } from '../formats.js';
import type { Session, Tool } from '../session.js';
import { stoppable } from '../stoppable.js';
import { isHelp, usageError } from '../verbs.js';

const USAGE = 'Usage: howdah balancer [-threshold <percent>] [--cluster <dir>]';
const ABOUT = "Moves replicas until each DataNode's use is within 10 points of the cluster's.";
const HEADING = 'Time Stamp           Iteration#  Bytes Already Moved  Bytes Left To Move';

/** `howdah balancer`. */
export const balancer: Tool = {
  name: 'balancer',
  async run(session, words) {
    if (isHelp(words[0])) return session.out.print(USAGE, ABOUT);
    try {
      await balance(session, thresholdOf(words));
    } catch (error) {
      session.fail(error);
      if (hasCode(error, 'ALREADY_BEING_CREATED')) session.exitCode = EXIT_CODES.alreadyRunning;
      else session.exitCode = EXIT_CODES[hasCode(error, 'INVALID_ARGUMENT') ? 'usage' : 'failed'];
    }
  },
};

function thresholdOf(words: readonly string[]): number | undefined {
  if (words.length === 0) return undefined;
  const [, percent] = /^-threshold (\d*\.?\d+)$/.exec(words.join(' ')) ?? [];
  if (percent === undefined) throw usageError(`Cannot read "${words.join(' ')}".\n${USAGE}`);
  return Number(percent);
}

async function balance(session: Session, threshold: number | undefined): Promise<void> {
  const { clock } = session.context;
  const hdfs = await session.hdfs();
  const startMs = clock.now();
  function onRound({ round, movedBytes, leftBytes }: BalancerRound): void {
    const cells = [
      `${round}`.padStart(10),
      longSize(movedBytes).padStart(19),
      longSize(leftBytes).padStart(18),
    ];
    const line = [localTime(clock.now()), ...cells].join('  ');
    session.out.print(...(round === 0 ? [HEADING] : []), line).catch(session.fail);
  }
  const { isBalanced, movedBytes } = await stoppable(session, (signal) =>
    runBalancer(hdfs, { clock, threshold, onRound, signal }),
  );
  if (isBalanced) await session.out.print('The cluster is balanced. Exiting...');
  else {
    session.fail(
      new HowdahError('NO_DATANODES', 'No block has been moved for 5 iterations. Exiting...'),
    );
    session.exitCode = EXIT_CODES.noProgress;
  }
  const seconds = ((clock.now() - startMs) / 1000).toFixed(1);
  await session.out.print(`Balancing took ${seconds} seconds, and moved ${longSize(movedBytes)}`);
}
