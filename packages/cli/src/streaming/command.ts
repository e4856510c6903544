import { basename } from 'node:path';
import type { Command } from 'commander';
import { addSubmitOptions } from '../run/submit-options.js';
import { FLAGS_HELP, parseFlags } from './flags.js';

/** Such as `hadoop-streaming-3.3.6.jar`, or `hadoop-*streaming*.jar` where the shell found none. */
const STREAMING_JAR = /streaming.*\.jar$/i;
const STREAMING_CLASS = /^org\.apache\.hadoop\.streaming\.(HadoopStreaming|StreamJob)$/;
const USAGE = '-input <path> -output <folder> [-mapper <command>] [-reducer <command>] [flags]';

/** Adds `howdah streaming`, and `howdah jar`, which is how Hadoop starts it. */
export function addStreamingCommands(program: Command): void {
  const streaming = program
    .command('streaming')
    .summary('run a job whose mapper and reducer are scripts')
    .description(
      'Runs a job whose mapper and reducer read and print lines, as Hadoop Streaming does.',
    )
    .usage(USAGE);
  takeFlags(streaming).action((args: string[]) => run(args, streaming));

  const jar = program
    .command('jar')
    .summary("the same, with Hadoop's streaming jar named first")
    .description('Does what `howdah streaming` does. The jar need not exist.')
    .usage(`<hadoop-streaming.jar> ${USAGE}`)
    .argument('<jar>');
  takeFlags(jar).action((path: string, args: string[]) => {
    if (!STREAMING_JAR.test(basename(path))) {
      const problem = `Howdah runs no Java, so it accepts only the hadoop-streaming jar, not "${path}".`;
      jar.error(`error: ${problem} Use scripts with that, or write the job for \`howdah run\`.`);
    }
    return run(STREAMING_CLASS.test(args[0] ?? '') ? args.slice(1) : args, jar);
  });
}

/** The command's own options are taken first, and what is left is Hadoop's. */
function takeFlags(command: Command): Command {
  return addSubmitOptions(command)
    .argument('[flags...]')
    .allowUnknownOption()
    .addHelpText('after', `\n${FLAGS_HELP}`);
}

async function run(args: readonly string[], command: Command): Promise<void> {
  const flags = parseFlags(args, command);
  const { streaming } = await import('./streaming.js');
  await streaming(flags, command);
}
