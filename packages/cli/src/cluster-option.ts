import { HowdahError } from '@howdah/contracts';
import { Option, type Command } from 'commander';

/** The options of a sub-command that has added {@link clusterOption}. */
export interface ClusterChoice {
  /** The cluster's folder, if one was named. */
  readonly cluster?: string;
}

/** `--cluster DIR`, or `HOWDAH_CLUSTER`. Add it to each sub-command that can use a cluster. */
export function clusterOption(): Option {
  return new Option('--cluster <dir>', "a cluster's folder").env('HOWDAH_CLUSTER');
}

/**
 * Takes `--cluster DIR` out of the command line wherever it stands, and hands it to the sub-command
 * as `options.cluster`. One that parses Hadoop's single-dash flags by itself never sees it there.
 */
export function acceptClusterAnywhere(program: Command): void {
  program.addOption(clusterOption()).hook('preAction', (_, command) => {
    const giver = [command, program].find((one) => one.getOptionValueSource('cluster') === 'cli');
    const { cluster } = (giver ?? program).opts<ClusterChoice>();
    if (giver && !takesCluster(command)) {
      throw new HowdahError('INVALID_ARGUMENT', `${command.name()} takes no --cluster.`);
    }
    if (giver && !cluster) {
      throw new HowdahError('INVALID_ARGUMENT', "--cluster is empty. Name a cluster's folder.");
    }
    command.setOptionValue('cluster', cluster || undefined);
  });
}

/**
 * The cluster's folder, for a sub-command that cannot do without one.
 * @throws `INVALID_ARGUMENT`
 */
export function requireCluster({ cluster }: ClusterChoice): string {
  if (cluster) return cluster;
  throw new HowdahError(
    'INVALID_ARGUMENT',
    "Name a cluster's folder with --cluster DIR, or in HOWDAH_CLUSTER. " +
      '`howdah cluster start --cluster DIR` makes one.',
  );
}

/** Whom to act as on a cluster, if not its owner. */
export function chosenUser(): string | undefined {
  return process.env.HADOOP_USER_NAME || undefined;
}

function takesCluster({ options, parent }: Command): boolean {
  if (!parent) return false;
  return options.some(({ long }) => long === '--cluster') || takesCluster(parent);
}
