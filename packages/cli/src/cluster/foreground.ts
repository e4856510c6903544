import { HowdahError, type Configuration, type HowdahEvent } from '@howdah/contracts';
import { runDaemon, type Role } from '@howdah/supervisor';
import { requireCluster, type ClusterChoice } from '../cluster-option.js';
import { interruptibly } from '../interrupts.js';
import { printable } from '../printable.js';

/** The options of a daemon's command. */
export interface ForegroundOptions extends ClusterChoice {
  /** The keys given with `-D`. */
  readonly define?: Configuration;
  readonly host?: string;
  readonly rack?: string;
}

/** Runs one daemon until a signal stops it, and prints its events. */
export async function foreground(
  role: Role,
  [flag]: readonly string[],
  options: ForegroundOptions,
): Promise<void> {
  const { define: conf = {}, host, rack } = options;
  const importCheckpoint = flag?.toLowerCase() === '-importcheckpoint';
  if (flag !== undefined && !importCheckpoint) throw unknownFlag(flag);
  const directory = requireCluster(options);
  await interruptibly((signal) =>
    runDaemon(directory, { role, host, rack, conf, importCheckpoint, signal, onEvent: print }),
  );
}

function unknownFlag(flag: string): HowdahError {
  const problem =
    flag === '-format'
      ? 'There is no need for -format: the first start formats a new or empty folder. A folder ' +
        'with data is never formatted. To begin again, name a new folder.'
      : `namenode has no option ${flag}. See \`howdah namenode --help\`.`;
  return new HowdahError('INVALID_ARGUMENT', problem);
}

function print({ timeMs, source, type, ...details }: HowdahEvent): void {
  // The command's own last line says why it failed.
  if (type === 'daemon.failed') return;
  const fields = Object.entries(details)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  const line = [new Date(timeMs).toISOString(), source, type, ...fields].join(' ');
  process.stderr.write(`${printable(line)}\n`);
}
