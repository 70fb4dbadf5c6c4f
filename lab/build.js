// usage: node build.js ENGINE.wasm OUTPUT.html
// Packs the page, its styles, its worker and the engine into one file.
import { build } from 'esbuild';
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';

const [enginePath, outputPath] = process.argv.slice(2);
const inLab = (path) => fileURLToPath(new URL(path, import.meta.url));
const readText = (path) => readFileSync(inLab(path), 'utf8');

async function bundle(entry, define = {}) {
  const { outputFiles } = await build({
    entryPoints: [inLab(entry)],
    bundle: true,
    minify: true,
    write: false,
    charset: 'utf8',
    target: ['chrome103', 'firefox113', 'safari16.4'],
    loader: { '.woff2': 'dataurl' },
    define,
  });
  return outputFiles[0].text;
}

/** The licences of Carom and of the packages inside the page, which must travel with it. */
function licences() {
  const packages = Object.keys(JSON.parse(readText('package.json')).dependencies);
  const texts = packages.map((name) => `${name}\n\n${readText(`node_modules/${name}/LICENSE`)}`);
  return [`Carom\n\n${readText('../LICENSE')}`, ...texts].join('\n\n');
}

const dataBlock = (id, text) => `<script id="${id}" type="text/plain">${text}</script>`;

const worker = await bundle('src/worker/main.ts');
const page = await bundle('src/main.tsx', { WORKER_SOURCE: JSON.stringify(worker) });
const styles = await bundle('src/styles/main.css');
const scripts = [
  dataBlock('scene', ''), // Filled by src/io/lab_page.c, and by "Save as a page".
  dataBlock('engine', gzipSync(readFileSync(enginePath), { level: 9 }).toString('base64')),
  dataBlock('licences', licences()),
  `<script>${page}</script>`,
];
const html = readText('index.html')
  .replace('<!-- styles -->', () => `<style>${styles}</style>`)
  .replace('<!-- scripts -->', () => scripts.join('\n'));
writeFileSync(outputPath, html);
