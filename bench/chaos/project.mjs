import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { fileURLToPath } from 'node:url';

const agent = { command: [fileURLToPath(new URL('agent', import.meta.url))], env: ['CHAOS'] };

export const candidatesOf = (name) => (Number(name.slice(1)) % 4 === 0 ? 2 : 1);

/**
 * A shop whose tests ask a service for a price, through a package that set-up installs. Workers take turns at a port,
 * so attempts are spread over several. With one, most faults would find them waiting.
 */
export async function projectFiles(root, { taskCount, portCount }) {
  const ports = await freePorts(portCount);
  const settings = {
    agent: 'author',
    review: 'reviewer',
    agents: { author: agent, reviewer: agent },
    attempts: 1,
    setup: 'sh install.sh',
    setup_inputs: ['install.sh', 'vendor'],
    checks: ['node --test'],
    // A sandbox may hide a process's folder, so its argument tells whose it is.
    services: { prices: { run: `node service.js ${serviceMark(root)}`, ready: 'test -e "$TMPDIR/ready"' } },
  };
  return {
    ...Object.fromEntries(Array.from({ length: taskCount }, (_, index) => taskFile(index))),
    'swarm.yaml': JSON.stringify(settings),
    '.gitignore': 'node_modules\n',
    'install.sh': 'sleep 0.3 && rm -rf node_modules && mkdir node_modules && cp -R vendor/prices node_modules\n',
    'service.js': `require('node:net')
  .createServer((socket) => socket.on('error', () => {}).end('100'))
  .listen(require('./port.js'), '127.0.0.1', () => require('node:fs').writeFileSync(process.env.TMPDIR + '/ready', ''));
`,
    'port.js': `const task = /-t(\\d+)-/.exec(process.env.SWARM_TASK_ID)[1];
module.exports = [${ports}][(task * 8 + Number(process.env.SWARM_ATTEMPT)) % ${ports.length}];
`,
    'vendor/prices/index.js': `const { connect } = require('node:net');
const { text } = require('node:stream/consumers');

exports.price = async () => Number(await text(connect(require('../../port.js'), '127.0.0.1')));
`,
    'src/shop.js': 'exports.total = (price, count) => price * count;\n',
    'test/total.test.js': `const assert = require('node:assert');
const { test } = require('node:test');
const { price } = require('prices');
const { total } = require('../src/shop.js');

test('the total is for every item', async () => assert.equal(total(await price(), 2), 200));
`,
  };
}

export const serviceMark = (root) => `${root}/service`;

function taskFile(index) {
  const name = `t${index}`;
  const note = index % 4 === 1 ? ' Leave a note in node_modules.' : '';
  return [`tasks/${name}.md`, `---\ncandidates: ${candidatesOf(name)}\n---\nAdd a fee, with a test.${note}\n`];
}

/** Below 32768, since the system hands out the higher ones to any program. */
async function freePorts(count) {
  const ports = new Set();
  while (ports.size < count) {
    const port = randomInt(20_000, 32_768);
    const server = createServer().listen(port, '127.0.0.1');
    try {
      await once(server, 'listening');
      await once(server.close(), 'close');
      ports.add(port);
    } catch (error) {
      if (error.code !== 'EADDRINUSE') throw error;
    }
  }
  return [...ports];
}
