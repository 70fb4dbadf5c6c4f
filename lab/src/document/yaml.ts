/** Parses YAML as the command line does, with every value left as text. */
import { LineCounter, parseAllDocuments } from 'yaml';

function parse(text: string) {
  const lines = new LineCounter();
  const options = { schema: 'failsafe', uniqueKeys: false, prettyErrors: false, lineCounter: lines } as const;
  const documents = parseAllDocuments(text, options);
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

/** libyaml minds neither the indentation inside brackets nor a lone carriage return, so neither may this. */
export function parseYaml(source: string) {
  const text = source.replace(/\r(?!\n)/g, '\n');
  const strict = parse(text);
  const lenient = strict.isSound ? strict : parse(indentInsideBrackets(text));
  return lenient.isSound ? lenient : strict;
}
