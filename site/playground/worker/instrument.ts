import { parse, type AnyNode, type CallExpression, type Identifier } from 'acorn';
import { fullAncestor } from 'acorn-walk';
import MagicString from 'magic-string';

/** The built-in methods whose result can be far larger than the code that calls them. */
const ALLOCATING_METHODS = new Set(['repeat', 'from', 'concat', 'padStart', 'padEnd']);
/** The built-in methods that may run a regular expression. */
const MATCHING_METHODS = new Set([
  'exec',
  'test',
  'match',
  'matchAll',
  'replace',
  'replaceAll',
  'search',
  'split',
]);

/**
 * Adds calls of a `Guard` to compiled code, and keeps each line where it is.
 * @param guard - The name of the global variable that holds the guard.
 */
export function instrument(code: string, guard: string): string {
  const text = new MagicString(code);
  const lineOf = (node: AnyNode): number => node.loc!.start.line;
  // The walk reaches inner nodes first, so each wrapper goes outside the earlier ones.
  const wrap = ({ start, end }: AnyNode, before: string, after: string): void =>
    void text.prependRight(start, before).appendLeft(end, after);
  const pass = (node: AnyNode | null | undefined, method: string): void => {
    if (node) wrap(node, ` ${guard}.${method}(${lineOf(node)}, (`, '))');
  };
  const tree = parse(code, {
    ecmaVersion: 'latest',
    locations: true,
    allowAwaitOutsideFunction: true,
  });

  fullAncestor(tree, (node, _state, ancestors) => {
    const line = lineOf(node);
    switch (node.type) {
      case 'ForStatement':
      case 'ForInStatement':
      case 'ForOfStatement':
      case 'WhileStatement':
      case 'DoWhileStatement': {
        wrap(node.body, `{${guard}.turn(${line});`, '}');
        // A label must stay next to its loop.
        const outside = ancestors
          .slice(0, -1)
          .findLastIndex((one) => one.type !== 'LabeledStatement');
        return wrap(ancestors[outside + 1]!, `{${guard}.enter(${line});`, '}');
      }
      case 'FunctionDeclaration':
      case 'FunctionExpression':
      case 'ArrowFunctionExpression':
        if (node.body.type !== 'BlockStatement') return pass(node.body, 'at');
        return void text.appendLeft(node.body.start + 1, `${guard}.at(${line});`);
      case 'ThrowStatement':
      case 'ReturnStatement':
        return pass(node.argument, 'at');
      case 'YieldExpression':
        if (!node.argument) text.appendLeft(node.end, ` ${guard}.yielded(${line})`);
        return pass(node.argument, 'yielded');
      case 'AwaitExpression':
        return pass(node.argument, 'awaited');
      case 'VariableDeclarator':
        // A function or a class takes its name from its variable only if nothing is between them.
        return /Function|Class/.test(node.init?.type ?? '') ? undefined : pass(node.init, 'at');
      default:
        if (node.type === 'CallExpression' && MATCHING_METHODS.has(methodOf(node))) {
          const [first] = node.arguments;
          if (first?.type !== 'SpreadElement') pass(first, 'matching');
        }
        if (isArrayLike(node, ancestors.at(-2))) pass(node, 'made');
        if (allocates(node, ancestors)) pass(node, 'made');
    }
  });
  return text.toString();
}

/** `Array.from({ length })` fills its array before it returns, so it is weighed beforehand. */
function isArrayLike(node: AnyNode, parent: AnyNode | undefined): boolean {
  return (
    node.type === 'ObjectExpression' &&
    parent?.type === 'CallExpression' &&
    methodOf(parent) === 'from'
  );
}

function allocates(node: AnyNode, ancestors: readonly AnyNode[]): boolean {
  // A wrapper would end an optional chain early, or become the class of a `new`.
  const isFragile = (one: AnyNode): boolean =>
    one.type === 'ChainExpression' ||
    (one.type === 'NewExpression' && one !== node && node.end <= one.callee.end);
  if (ancestors.some(isFragile)) return false;
  if (node.type === 'NewExpression') return true;
  if (node.type === 'ArrayExpression')
    return node.elements.some((one) => one?.type === 'SpreadElement');
  if (node.type !== 'CallExpression') return false;
  const { callee } = node;
  if (callee.type === 'Identifier') return callee.name === 'Array';
  return ALLOCATING_METHODS.has(methodOf(node));
}

/** The name of the method that is called, or '' for a plain function. */
function methodOf({ callee }: CallExpression): string {
  const isNamed = callee.type === 'MemberExpression' && callee.property.type === 'Identifier';
  return isNamed ? (callee.property as Identifier).name : '';
}
