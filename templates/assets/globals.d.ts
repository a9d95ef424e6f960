// What the engine and the generated scripts add to the page. See wasm/engine/main.go.

/** Everything that the calculator shows, after one event. */
interface Reply {
  /** What each control holds, by name. */
  values: Record<string, string>;
  /** What is wrong with a control, by name. */
  errors: Record<string, string>;
  /** New content by element id. Empty while the last good result stays. */
  html: Record<string, string>;
  /** The URL fragment that restores the result on show. */
  link: string;
  /** What that link leaves out, if anything. */
  lost: string;
}

interface Engine {
  send(name: string, value: string): Reply;
  /** One of the sections below the summary, for the result on show. */
  section(index: number): { html?: string; error?: string };
  csv(): string;
}

declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

/** The report's prices, scenario and partitions. */
declare var ctxcostData: object;
/** The engine in base64, for a page opened from disk. */
declare var ctxcostEngine: string;
/** Returns the reason if it cannot start. */
declare function ctxcostStart(version: string, data: string): Engine | string;

/** Every partition's label and its path from the site's root. The filter loads it. */
declare var ctxcostNames: [string, string][] | undefined;
