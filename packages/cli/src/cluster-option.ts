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
 * Takes `--cluster DIR` from any position in the command line, and passes it to the sub-command
 * as `options.cluster`. So it never appears among Hadoop's single-dash flags.
 */
export function acceptClusterAnywhere(program: Command): void {
  program.addOption(clusterOption()).hook('preAction', (_, command) => {
    const source = [command, program].find((one) => one.getOptionValueSource('cluster') === 'cli');
    const { cluster } = (source ?? program).opts<ClusterChoice>();
    if (source && !takesCluster(command)) {
      throw new HowdahError('INVALID_ARGUMENT', `${command.name()} takes no --cluster.`);
    }
    if (source && !cluster) {
      throw new HowdahError('INVALID_ARGUMENT', "--cluster is empty. Name a cluster's folder.");
    }
    command.setOptionValue('cluster', cluster || undefined);
  });
}

/**
 * The cluster's folder, for a sub-command that requires one.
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

/** The user to act as on a cluster: `HADOOP_USER_NAME`, or `undefined` for the cluster's owner. */
export function chosenUser(): string | undefined {
  return process.env.HADOOP_USER_NAME || undefined;
}

function takesCluster({ options, parent }: Command): boolean {
  if (!parent) return false;
  return options.some(({ long }) => long === '--cluster') || takesCluster(parent);
}
