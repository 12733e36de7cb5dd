// What the group runs, and the options of the strategies.
import { edit } from '../group/group.js';
import { html } from '../lit.js';
import { checkbox, numberField, select } from '../parts/controls.js';
import { faultsAt } from './rows.js';

const PROTOCOLS = ['classic', 'consumer', 'assign'];
const ASSIGNORS = [
  'range',
  'roundrobin',
  'sticky',
  'cooperative-sticky',
  'uniform',
  'allot-sticky',
  'allot-spread',
  'allot-weighted',
];
const CLIENTS = [
  'java',
  'connect',
  'smallrye',
  'streams',
  'librdkafka',
  'kafka-python',
  'aiokafka',
  'sarama',
  'kafka-go',
  'franz-go',
  'kafkajs',
];

export const sampleField = (seconds) =>
  numberField('Seconds between the readings', seconds, (value) => edit('sampleSeconds', value), {
    min: 0.001,
    whole: false,
    empty: 'not known',
  });

export function settings({ running = {}, options = {}, sampleSeconds }, faults) {
  const set = (part, field) => (value) => edit('setting', part, { [field]: value });
  const choice = (label, field, known) => {
    const values = [...new Set([...known, running[field]])].filter(Boolean);
    return select(
      label,
      [[null, 'not known'], ...values.map((value) => [value])],
      running[field] ?? null,
      set('running', field),
    );
  };
  return html`<h3>What the group runs</h3>
    <p class="muted">The recommended steps follow from this.</p>
    <div class="fields">
      ${choice('Protocol', 'protocol', PROTOCOLS)} ${choice('Client', 'client', CLIENTS)}
      ${choice('Assignor', 'assignor', ASSIGNORS)}
      ${checkbox('The brokers take no plug-in', running.brokerPlugins === false, (none) => set('running', 'brokerPlugins')(none ? false : null))}
    </div>
    ${faultsAt(faults, '/running')}
    <h3>The readings</h3>
    <p class="muted">With the time between them, counts become rates and times.</p>
    <div class="fields">${sampleField(sampleSeconds)}</div>
    <h3>Options</h3>
    <p class="muted">A strategy that cannot honour one is left out.</p>
    <div class="fields">
      ${numberField('Most moves', options.maxMoves, set('options', 'maxMoves'), { empty: 'no cap' })}
      ${numberField('Tolerance of weighted', options.tolerance, set('options', 'tolerance'), { whole: false, empty: '0.05' })}
    </div>
    ${checkbox('Leave out what does not fit', options.allowUnassigned, (on) => set('options', 'allowUnassigned')(on || null))}
    ${faultsAt(faults, '/options')}`;
}
