/** Turns the NameNode's outputs into the lines of a transcript. */
export class Printer {
  /** Real block ids are random. A transcript numbers them from 1, in the order that they appear. */
  #blockIds = [];

  blockName({ id, generation }) {
    if (!this.#blockIds.includes(id)) this.#blockIds.push(id);
    return `blk_${this.#blockIds.indexOf(id) + 1}${generation ? `_${generation}` : ''}`;
  }

  /** The reverse of `blockName`. */
  parseBlock(name) {
    const [, number, generation] = name.split('_').map(Number);
    const id = this.#blockIds[number - 1];
    if (id === undefined) throw new Error(`The NameNode has not allocated ${name}.`);
    return { id, generation };
  }

  edit({ op, id, generation, path, to, hosts, sizeBytes, replication }) {
    const block = id && this.blockName({ id, generation });
    return [line('edit', op, path, to, hosts, block ?? generation, bytes(sizeBytes), replication)];
  }

  event({ type, block, generation, path, host, isOn, reason, targets = [], passedOver = [] }) {
    // These only repeat an edit, or the command that caused them.
    if (['namespace.changed', 'block.committed', 'datanode.reported'].includes(type)) return [];
    const name = block && this.blockName({ id: block, generation });
    const details = [
      ...(reason ? [reason] : []),
      ...targets.map((node) => `${node.host} (${node.rack}): ${node.reason}`),
      ...passedOver.map((node) => `not ${node.host}: ${node.reason}`),
    ];
    const state = isOn === undefined ? undefined : isOn ? 'on' : 'off';
    return [line('event', type, state, path, name, host), ...details.flatMap(indent)];
  }

  command(host, { kind, block, blocks, id, sources, generation }) {
    const send = (...words) => [line('command', `${host}:`, kind, ...words)];
    switch (kind) {
      case 'copy':
        return send(this.blockName(block), 'from', hostsOf(sources));
      case 'delete':
        return send(...blocks.map(({ id }) => this.blockName({ id })));
      case 'verify':
        return send(this.blockName({ id }));
      case 'recover':
        return send(this.blockName(block), 'to', bytes(block.sizeBytes), 'with stamp', generation);
      default:
        // The replies to heartbeats and to block reports.
        return [];
    }
  }

  pipeline(reply) {
    return `write ${this.blockName(reply)} from byte ${reply.offset} to ${hostsOf(reply.nodes)}`;
  }

  locations({ blocks }) {
    const describe = ({ block, nodes }) =>
      `${this.blockName(block)} (${bytes(block.sizeBytes)}) on ${hostsOf(nodes) || 'no node'}`;
    return blocks.map(describe).join('; ');
  }

  reply(text) {
    return [line('reply', text)];
  }

  error({ code, message }) {
    const text = message.replace(/blk_(\d+)/g, (_, id) => this.blockName({ id: Number(id) }));
    return [line('error', code), ...indent(text)];
  }
}

const hostsOf = (nodes) => nodes.map(({ host }) => host).join(' ');
const bytes = (count) => (count === undefined ? undefined : `${count} bytes`);

function line(label, ...words) {
  return (
    label.padEnd(9) +
    words
      .flat()
      .filter((word) => word !== undefined)
      .join(' ')
  );
}

/** `text` below a line, in lines of at most 100 characters. */
function indent(text) {
  return text.match(/\S.{0,87}(?=\s|$)/g).map((part) => ' '.repeat(11) + part);
}
