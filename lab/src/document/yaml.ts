/** Parses YAML as the command line does, with every value left as text. */
import { type Document, isAlias, LineCounter, parseAllDocuments, visit, YAMLParseError } from 'yaml';

/** Gives the document the errors that libyaml, which keeps to YAML 1.1, would find, and no others. */
function judgeAsLibyaml(document: Document.Parsed, text: string) {
  const errors = document.errors.filter(({ code, pos }) => code !== 'MISSING_CHAR' || text[pos[0]] !== '#');
  const refuse = (at: number, code: YAMLParseError['code']) => errors.push(new YAMLParseError([at, at + 1], code, ''));
  visit(document, {
    Node(_, node) {
      const [start = 0, end = 0] = node.range ?? [];
      if (/[^\w-]/.test((isAlias(node) ? node.source : node.anchor) ?? '')) refuse(start, 'BAD_ALIAS');
      let before = start;
      while (before > 0 && ' \t-'.includes(text.charAt(before - 1))) before--;
      const startsLine = before === 0 || text[before - 1] === '\n';
      if (startsLine && /- *\t/.test(text.slice(before, start))) refuse(start, 'TAB_AS_INDENT');
      if ('type' in node && node.type === 'PLAIN' && /^:[[\]{},]/.test(text.slice(end, end + 2))) {
        refuse(end, 'UNEXPECTED_TOKEN');
      }
    },
  });
  document.errors = errors.sort((a, b) => a.pos[0] - b.pos[0]);
}

function parse(text: string) {
  const lines = new LineCounter();
  const options = { schema: 'failsafe', uniqueKeys: false, prettyErrors: false, lineCounter: lines } as const;
  const documents = parseAllDocuments(text, options);
  for (const document of documents) judgeAsLibyaml(document, text);
  return { documents: [...documents], lines, isSound: documents.every(({ errors }) => errors.length === 0) };
}

/** Indents each line that starts inside brackets to past the outermost of them. */
function indentInsideBrackets(text: string) {
  const open: number[] = [];
  return text.replace(/^.*$/gm, (line) => {
    const indented = ' '.repeat(open[0] ?? 0) + line;
    for (const { 0: mark, index } of line.matchAll(/"(?:[^"\\]|\\.)*"|'[^']*'|(?:^|\s)#.*|[[\]{}]/g)) {
      if (mark === '[' || mark === '{') open.push(index + 1);
      if (mark === ']' || mark === '}') open.pop();
    }
    return indented;
  });
}

/** Indents the further lines of a quoted text to past its opening quote. */
function indentInsideQuotes(text: string) {
  const quoted = /(?:^|\s)#.*|(?<=(?:[:-] |[[{,]) *)(?:"(?:[^"\\]|\\[^])*"|'(?:[^']|'')*')/g;
  return text.replace(quoted, (match: string, start: number) => {
    if (!/^["']/.test(match) || !match.includes('\n')) return match;
    return match.replaceAll('\n', '\n' + ' '.repeat(start - text.lastIndexOf('\n', start)));
  });
}

/** libyaml minds neither the indentation inside brackets and quotes nor a lone carriage return, so neither may this. */
export function parseYaml(source: string) {
  const text = source.replace(/\r(?!\n)/g, '\n');
  const strict = parse(text);
  const lenient = strict.isSound ? strict : parse(indentInsideBrackets(indentInsideQuotes(text)));
  return lenient.isSound ? lenient : strict;
}
