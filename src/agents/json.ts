/**
 * A value from another program's output or settings, whose shape changes between versions. Each method takes a path of
 * keys. A field that is missing or of another type reads as absent, so it does not cost the rest of the record.
 */
export class Json {
  constructor(readonly value: unknown) {}

  /** Its value is `undefined` if the text is not JSON. */
  static parse(text: string): Json {
    try {
      return new Json(JSON.parse(text.trim()));
    } catch {
      return new Json(undefined);
    }
  }

  get(...path: string[]): unknown {
    return path.reduce((value, key) => (isObject(value) ? value[key] : undefined), this.value);
  }

  at(...path: string[]): Json {
    return new Json(this.get(...path));
  }

  text(...path: string[]): string | undefined {
    const value = this.get(...path);
    return typeof value === 'string' ? value : undefined;
  }

  number(...path: string[]): number | undefined {
    const value = this.get(...path);
    return Number.isFinite(value) ? Number(value) : undefined;
  }

  /** The sum of these fields, each of which counts something. */
  sum(...keys: string[]): number {
    return keys.reduce((total, key) => total + Math.max(0, this.number(key) ?? 0), 0);
  }

  /** A copy of the object there, or an empty one. */
  table(...path: string[]): Record<string, unknown> {
    const value = this.get(...path);
    return isObject(value) ? { ...value } : {};
  }

  /** A single value is a list of one. */
  list(...path: string[]): Json[] {
    return [this.get(...path) ?? []].flat().map((item) => new Json(item));
  }

  /** The texts in a string, a block with a `text`, or a list of those. Images have none. */
  texts(...path: string[]): string[] {
    return this.list(...path).flatMap((block) => block.text('text') ?? block.text() ?? []);
  }
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}
