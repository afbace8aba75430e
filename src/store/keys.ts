/** The unsettled tasks of every project. The embedded server stays up while there is one. */
export const unsettledEverywhere = 'swarm:unsettled';

/** Hash from each project's name to the checkout that last submitted to it. */
export const allProjects = 'swarm:projects';

/** Sets of task ids. `parked` tasks are queued with no job, and `unpublished` ones may lack a branch, file or notice. */
export type TaskIndex = 'unsettled' | 'asking' | 'running' | 'parked' | 'unpublished';

/** A project's keys. `:x` marks one that exists for each task, run or other `x`. */
export type KeyName =
  | TaskIndex
  | 'task' // :id, hash: `record`, `revision`, `text`, `detail:<n>`, and what each clone has made of the task
  | 'needed-by' // :id, set of the tasks that need this one
  | 'ids' // sorted set of all task ids, for a search by prefix
  | 'updated' // sorted set of all task ids, by their last change other than an attempt's step
  | 'retained' // sorted set of settled tasks that are not cleaned, by when retention last looked at them
  | 'names' // hash from a name to its latest task
  | 'files' // hash from a task file's fingerprint to its latest task
  | 'locks' // hash from a lock to the task that has it
  | 'holds' // hash: `paused`, and `agent:<name>`
  | 'blocked' // :settings, list of the causes for which a check could judge nothing
  | 'run' // :run, list of task ids
  | 'open' // :run, set of its unsettled tasks
  | 'usage' // :run, hash from an attempt to what it has used, if the run has a budget
  | 'landing' // :run, what `land: true` last made of it
  | 'latest-run'
  | 'undecided' // :clone, what its last report left undecided
  | 'unended-runs' // hash from a run whose end is still to come to the name of that end
  | 'bundle' // :commit, for the project's other clones
  | 'logs' // :id:attempt, hash from a log's name to its text, for the other clones
  | 'land-round' // :name, how the checks went on one combination of tasks
  | 'land-holds' // hash from a task to why the last landing that tried it held it
  | 'land-orders' // hash from a run to the landing that goes on at its end
  | 'land-branch' // the last land branch that was made
  | 'pull-requests' // hash from a remote's branch and a head to the pull request between them
  | 'approved-issues' // hash from an issue to what it said when it last passed the rules of trust
  | 'issue-comments' // hash of the changes to tasks that their issues' comments do not show yet
  | 'destinations' // sorted set of the destinations for notices, by when a process last had their URL
  | 'burst' // :kind, hash of its recent notices
  | 'alert' // :key, set while that alert is recent
  | 'workers' // hash of the workers that have announced themselves
  | 'seen' // :worker, when it last showed life while a task ran
  | 'changes'; // channel: `<state> <id>` when a task changes, and an empty message for anything else

export type KeyOf = (name: KeyName, id?: string) => string;
