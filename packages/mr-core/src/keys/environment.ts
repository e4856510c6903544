/* The keys that give tasks environment variables. */
import {
  readSettings,
  type Configuration,
  type Setting,
  type SettingType,
  type TaskType,
} from '@howdah/contracts';

/** A variable's name, and its value, in which `$NAME` has not yet been replaced. */
export type Variable = readonly [name: string, value: string];

const variables: SettingType<readonly Variable[]> = {
  expected: 'a list such as LANG=C,PATH=$PATH:/opt/bin',
  parse(list) {
    const found: Variable[] = [];
    for (const item of list.split(',').filter((item) => item.trim() !== '')) {
      const [, name, value = ''] = /^\s*(\w+)=(.*)$/s.exec(item) ?? [];
      if (name === undefined) return undefined;
      found.push([name, value]);
    }
    return found;
  },
};

/** The keys that list variables. Each may also be followed by `.NAME`, to set that one alone. */
export const environmentSettings = {
  child: {
    keys: ['mapred.child.env'],
    type: variables,
    default: undefined,
    description:
      "Variables for tasks and their scripts, as `LANG=C,PATH=$PATH:/opt/bin`. A task that runs inside its TaskTracker's process cannot have them, and fails.",
  },
  map: {
    keys: ['mapred.map.child.env', 'mapreduce.map.env'],
    type: variables,
    default: undefined,
    description:
      'The same for maps, in its place. `mapreduce.map.env.NAME` sets one, which may hold commas.',
  },
  reduce: {
    keys: ['mapred.reduce.child.env', 'mapreduce.reduce.env'],
    type: variables,
    default: undefined,
    description: 'The same for reduces.',
  },
  admin: {
    keys: ['mapreduce.admin.user.env'],
    type: variables,
    default: undefined,
    description: 'Variables that are set before all of those.',
  },
} as const satisfies Record<string, Setting<unknown>>;

/** The variables that a job asks for in its tasks of one type, in the order in which to set them. */
export function taskVariables(conf: Configuration, type: TaskType): Variable[] {
  const lists = readSettings(environmentSettings, conf);
  const singles = (name: keyof typeof lists): Variable[] => {
    const prefix = `${environmentSettings[name].keys.at(-1)}.`;
    return Object.entries(conf).flatMap(([key, value]): Variable[] =>
      key.startsWith(prefix) ? [[key.slice(prefix.length), value]] : [],
    );
  };
  return [
    ...(lists.admin ?? []),
    ...singles('admin'),
    ...(lists[type] ?? lists.child ?? []),
    ...singles('child'),
    ...singles(type),
  ];
}
