import * as z from 'zod/mini';
import { faultSchema, PORTS, scenarioSchema, type Part, type Scenario } from '../scenario.js';
import { EXAMPLES } from './examples.js';

const FIRST_TEXT_NAME = 'text.txt';

const faults = z.array(faultSchema);

const workspaceSchema = z.object({
  version: z.literal(1),
  scenario: scenarioSchema,
  /** The name of the job in the editor: an example's, or that of a file or a link. */
  name: z.string(),
  /** The faults of an earlier version of the job or the text, which the student can put back. */
  setAside: faults,
  /** The jobs that are not in the editor, each as it was left. */
  drafts: z.array(z.object({ name: z.string(), job: z.string(), faults, setAside: faults })),
  /** The name of the text in its field. */
  textName: z._default(z.string(), FIRST_TEXT_NAME),
  /** The texts that files have replaced. */
  texts: z._default(z.array(z.object({ name: z.string(), text: z.string() })), []),
  /** The source of each part that has been edited. */
  parts: z.partialRecord(z.enum(PORTS), z.string()),
});

/** All of a student's work, as the browser stores it. */
export type Workspace = z.infer<typeof workspaceSchema>;

/** A workspace with nothing but `scenario` in it. */
export function workspaceOf(scenario: Scenario): Workspace {
  const name =
    Object.keys(EXAMPLES).find((each) => EXAMPLES[each] === scenario.job) ?? 'From a link';
  const parts = scenario.part ? { [scenario.part.port]: scenario.part.source } : {};
  return {
    version: 1,
    scenario,
    name,
    setAside: [],
    drafts: [],
    textName: FIRST_TEXT_NAME,
    texts: [],
    parts,
  };
}

/** Applies an edit. Faults were aimed at one job on one text, so a change to either sets them aside. */
export function withChange(workspace: Workspace, change: Partial<Scenario>): Workspace {
  const old = workspace.scenario;
  const scenario = { ...old, ...change };
  const isNewJob = scenario.job !== old.job || scenario.text !== old.text;
  if (!isNewJob || old.faults.length === 0) return { ...workspace, scenario };
  return { ...workspace, scenario: { ...scenario, faults: [] }, setAside: old.faults };
}

/** Keeps a part's source, and makes the cluster use it or not. It uses one such part at a time. */
export function withPart(workspace: Workspace, part: Part, isUsed: boolean): Workspace {
  const { scenario, parts } = workspace;
  const other = scenario.part?.port === part.port ? undefined : scenario.part;
  return {
    ...workspace,
    parts: { ...parts, [part.port]: part.source },
    scenario: { ...scenario, part: isUsed ? part : other },
  };
}

/** The names of the jobs to choose from. */
export function jobNames({ name, drafts }: Workspace): string[] {
  const own = [name, ...drafts.map((draft) => draft.name)].sort();
  return [...new Set([...Object.keys(EXAMPLES), ...own])];
}

/** Puts another job in the editor, and keeps this one with its faults. `source` is for a new name. */
export function withJob(
  workspace: Workspace,
  name: string,
  source = EXAMPLES[name] ?? '',
): Workspace {
  const { scenario } = workspace;
  const left = {
    name: workspace.name,
    job: scenario.job,
    faults: scenario.faults,
    setAside: workspace.setAside,
  };
  const all = [...workspace.drafts, left];
  const {
    job = source,
    faults = [],
    setAside = [],
  } = all.find((draft) => draft.name === name) ?? {};
  const drafts = all.filter((draft) => draft.name !== name);
  return { ...workspace, name, setAside, drafts, scenario: { ...scenario, job, faults } };
}

/** Adds a job from a file, under a name that no other job has. */
export function withJobFile(workspace: Workspace, fileName: string, source: string): Workspace {
  return withJob(workspace, freeName(fileName, jobNames(workspace)), source);
}

/** The names of the texts to choose from. */
export function textNames({ textName, texts }: Workspace): string[] {
  return [textName, ...texts.map(({ name }) => name)].sort();
}

/** Puts another text in the field, and keeps this one. `newText` is for a new name. */
export function withText(workspace: Workspace, name: string, newText = ''): Workspace {
  const all = [...workspace.texts, { name: workspace.textName, text: workspace.scenario.text }];
  const text = all.find((each) => each.name === name)?.text ?? newText;
  const texts = all.filter((each) => each.name !== name);
  return { ...withChange(workspace, { text }), textName: name, texts };
}

/** Adds a text from a file, under a name that no other text has. */
export function withTextFile(workspace: Workspace, fileName: string, text: string): Workspace {
  return withText(workspace, freeName(fileName, textNames(workspace)), text);
}

function freeName(wanted: string, taken: readonly string[]): string {
  let name = wanted;
  for (let number = 2; taken.includes(name); number++) name = `${wanted} (${number})`;
  return name;
}

// Work that began from a link is stored under that link, apart from the student's own.
const keyOf = (fragment: string): string => `howdah-playground${fragment}`;

/** The work that was saved at an address, if any. */
export function loadWorkspace(fragment: string): Workspace | undefined {
  try {
    return workspaceSchema.parse(JSON.parse(localStorage.getItem(keyOf(fragment)) ?? ''));
  } catch {
    // Nothing is stored there, or the browser forbids storage.
    return undefined;
  }
}

/** Saves the work, and says whether the browser took it. */
export function saveWorkspace(fragment: string, workspace: Workspace): boolean {
  try {
    localStorage.setItem(keyOf(fragment), JSON.stringify(workspace));
    return true;
  } catch {
    return false;
  }
}
