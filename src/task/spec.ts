import type { Settings } from '../config/settings.js';

/** A task file as it was read at submit. Nothing in it changes afterwards. */
export interface TaskSpec {
  /** The file's stem. */
  name: string;
  title: string;
  /** The file's real, absolute path, or an issue's URL. */
  file: string;
  /** What the agent is given: the file without its front matter, with LF line ends. */
  text: string;
  /** A hash of the whole file that ignores a BOM, line ends and blank lines around it. */
  digest: string;
  settings: Settings;
}
