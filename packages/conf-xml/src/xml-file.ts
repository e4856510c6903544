import { readFile } from 'node:fs/promises';
import { HowdahError, messageOf } from '@howdah/contracts';
import { parseXml, XmlElement, XmlText } from '@rgrove/parse-xml';

/** An element of one of Hadoop's XML files. */
export interface XmlTag {
  /** Such as `pool`. */
  readonly name: string;
  /** Where it opens, from 1. */
  readonly line: number;
  /** Its attributes, by name. */
  readonly attributes: Readonly<Record<string, string>>;
  /** The text directly in it. */
  readonly text: string;
  /** The elements directly in it. */
  readonly children: readonly XmlTag[];
}

/** One key of a configuration file. */
export interface XmlProperty {
  /** Its `<name>`. */
  readonly key: string;
  /** Its `<value>`. */
  readonly value: string;
  /** Whether later files may not change it. */
  readonly isFinal: boolean;
  /** Where its `<property>` opens. */
  readonly line: number;
}

/**
 * Reads an XML file, and names it in whatever goes wrong.
 * @param noun - What the user knows it as, such as `allocation file`.
 * @param interpret - Takes the root element. It throws {@link faultAt} what it cannot use.
 * @throws `NOT_FOUND`, `IO_ERROR`, `INVALID_ARGUMENT`
 */
export async function readXmlFile<T>(
  path: string,
  noun: string,
  interpret: (root: XmlTag) => T,
): Promise<T> {
  const bytes = await readFile(path).catch((cause: NodeJS.ErrnoException) => {
    if (cause.code === 'ENOENT') throw new HowdahError('NOT_FOUND', `There is no ${noun} ${path}.`);
    throw new HowdahError('IO_ERROR', `Cannot read the ${noun} ${path}: ${cause.message}`);
  });
  try {
    return interpret(parse(decode(bytes)));
  } catch (cause) {
    const problem = `Cannot use the ${noun} ${path}. ${messageOf(cause).trimEnd()}`;
    throw new HowdahError('INVALID_ARGUMENT', problem);
  }
}

/** An error about one place in a file. */
export function faultAt({ line }: { readonly line: number }, problem: string): HowdahError {
  return new HowdahError('INVALID_ARGUMENT', `At line ${line}, ${problem}`);
}

/** The children of an element that may hold only elements of these names, and no text. */
export function childrenOf(tag: XmlTag, names: readonly string[]): readonly XmlTag[] {
  const odd = tag.children.find(({ name }) => !names.includes(name));
  const known = `It may hold ${names.map((name) => `<${name}>`).join(', ')}.`;
  if (odd) throw faultAt(odd, `<${tag.name}> cannot hold <${odd.name}>. ${known}`);
  const text = tag.text.trim().slice(0, 40);
  if (text) throw faultAt(tag, `<${tag.name}> holds the loose text "${text}". ${known}`);
  return tag.children;
}

/** The keys in a `<configuration>`, in their order. */
export function propertiesOf(root: XmlTag): XmlProperty[] {
  if (root.name !== 'configuration')
    throw faultAt(root, `it holds <${root.name}>, not <configuration>.`);
  return childrenOf(root, ['property', 'configuration']).flatMap((property) => {
    if (property.name === 'configuration') return propertiesOf(property);
    const fields = fieldsOf(property);
    const field = (name: string): string | undefined =>
      fields.find((tag) => tag.name === name)?.text ?? property.attributes[name];
    const [key, value] = [field('name')?.trim(), field('value')];
    if (!key) throw faultAt(property, 'a <property> has no <name>.');
    const isFinal = field('final')?.trim() === 'true';
    // As in Hadoop, a property with no value is not set.
    return value ? [{ key, value, isFinal, line: property.line }] : [];
  });
}

function fieldsOf(property: XmlTag): readonly XmlTag[] {
  // Hadoop 3.4's own core-default.xml has this misspelling.
  const children = property.children.filter(({ name }) => name !== 'decription');
  const [, second] = children.filter(({ name }) => name === 'name');
  if (second) throw faultAt(second, 'a <property> has a second <name>. Give each key its own.');
  const names = ['name', 'value', 'description', 'final', 'source', 'tag'];
  return childrenOf({ ...property, children }, names);
}

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error('It is not valid UTF-8. Save it as UTF-8.');
  }
}

function parse(xml: string): XmlTag {
  // Elements are met in the order in which they open, so the lines are counted once.
  let [offset, line] = [0, 1];
  function tagOf({ name, attributes, children, start }: XmlElement): XmlTag {
    line += xml.slice(offset, start).match(/\r\n?|\n/g)?.length ?? 0;
    offset = start;
    return {
      name,
      line,
      attributes,
      text: children.map((child) => (child instanceof XmlText ? child.text : '')).join(''),
      children: children.filter((child) => child instanceof XmlElement).map(tagOf),
    };
  }
  return tagOf(parseXml(xml, { includeOffsets: true }).root!);
}
