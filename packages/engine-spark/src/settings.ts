import { settingTypes, type Setting } from '@howdah/contracts';

const { boolean, integer, text } = settingTypes;

/** The keys of a job that runs on Spark. */
export const sparkSettings = {
  node: {
    keys: ['howdah.spark.node'],
    type: text,
    default: undefined,
    description:
      "Node's program on the executors. By default `node` on their PATH, or with a local master the command's own.",
  },
  sharesFiles: {
    keys: ['howdah.spark.shared.files'],
    type: boolean,
    default: false,
    description:
      'Whether executors have the input and output at the same paths, and so need not go through the command.',
  },
  port: {
    keys: ['howdah.spark.port'],
    type: integer(0, 65_535),
    default: 0,
    description: 'The port at which executors reach the command; 0 for a free one.',
  },
} as const satisfies Record<string, Setting<unknown>>;
