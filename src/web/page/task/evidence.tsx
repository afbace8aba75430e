import type { ComponentChildren, VNode } from 'preact';
import type { AttemptInspection } from '../../inspect.js';
import { Badge, ShowMore } from '../parts.js';
import { inWords, outcomeTones } from '../tones.js';
import { Checks } from './checks.js';
import { Prose } from './prose.js';
import { ReviewPair } from './review.js';

const longestOpenAside = 2000;

/** Each section of the agent's report, beside what swarm measured of it. */
export function Evidence({ attempt }: { attempt: AttemptInspection }): VNode {
  const { claim, aside, finished, errorTail, outcome } = attempt;
  return (
    <div class="evidence">
      <Pair topic={finished || !claim ? 'Summary' : 'Last words, unfinished'} said={claim?.summary} measure="Verdict">
        <Verdict attempt={attempt} />
        {errorTail && outcome !== 'verified' && outcome !== 'rejected' && <pre class="output">{errorTail}</pre>}
      </Pair>
      <ReviewPair attempt={attempt} />
      <Pair topic="Files changed" said={claim?.filesChanged} measure="In git">
        <Changes attempt={attempt} />
      </Pair>
      <Pair topic="Validation" said={claim?.validation} measure="Checks">
        <Checks attempt={attempt} />
      </Pair>
      {claim?.risks && <Pair topic="Remaining risks" said={claim.risks} />}
      {aside && (
        <details class="aside" open={aside.length <= longestOpenAside}>
          <summary>What else the agent wrote</summary>
          <Prose text={aside} />
        </details>
      )}
    </div>
  );
}

function Pair(props: { topic: string; said?: string; measure?: string; children?: ComponentChildren }): VNode {
  return (
    <div class="pair">
      <div class="said">
        <h3>
          {props.topic} <small>the agent says</small>
        </h3>
        {props.said ? <Prose text={props.said} /> : <p class="quiet">Nothing.</p>}
      </div>
      {props.measure && (
        <div class="measured">
          <h3>
            {props.measure} <small>swarm measured</small>
          </h3>
          {props.children}
        </div>
      )}
    </div>
  );
}

function Verdict({ attempt: { outcome, findings, cause } }: { attempt: AttemptInspection }): VNode {
  if (findings.length === 0) {
    return (
      <p class={`callout ${outcomeTones[outcome]}`}>
        <b>{inWords(outcome)}</b> {cause ?? 'The evidence bears the report out.'}
      </p>
    );
  }
  const items = findings.map(({ severity, code, message }) => (
    <li key={`${code}${message}`} class={`callout ${severity === 'error' ? 'red' : 'amber'}`}>
      <b>{`${severity}: ${code}`}</b> {message}
    </li>
  ));
  return <ShowMore of={items}>{(some) => <ul>{some}</ul>}</ShowMore>;
}

function Changes({ attempt: { changes, findings } }: { attempt: AttemptInspection }): VNode {
  const invented = findings.flatMap(({ code, path }) => (code === 'claimed_unchanged' && path ? [path] : []));
  const faulted = new Set(findings.map(({ severity, path }) => severity === 'error' && path));
  const files = [
    ...invented.map((path) => ({ status: '–', path, name: path, flaw: 'unchanged' })),
    ...changes.map(({ status, path, from, unreported }) => ({
      status,
      path,
      name: from ? `${from} → ${path}` : path,
      flaw: unreported ? 'not reported' : undefined,
    })),
  ].sort((a, b) => Number(!a.flaw) - Number(!b.flaw));
  if (files.length === 0) return <p class="quiet">No file differs from the base.</p>;
  const items = files.map(({ status, path, name, flaw }) => (
    <li key={name}>
      <span class="letter">{status}</span> <span class="path">{name}</span>{' '}
      {flaw && <Badge tone={faulted.has(path) ? 'red' : 'amber'}>{flaw}</Badge>}
    </li>
  ));
  return <ShowMore of={items}>{(some) => <ul class="files">{some}</ul>}</ShowMore>;
}
