// The view model that model.py builds, and what the viewer asks of wherever its steps come from.

/** Runs of text, each after the name of its style. */
type Tokens = [string, string][];

/** Where a step is: enough to search by. */
interface Place {
  index: number;
  thread: number;
  depth: number;
  method: string;
  source: string | null;
  pc: number;
  line: number | null;
}

interface State extends Place {
  explanation: string;
  notes: string[];
  output: string;
  diagram: { markup: string; width: number; height: number };
}

interface Bytecode {
  title: string;
  limits: string;
  rows: { pc: number; line: number | null; tokens: Tokens }[];
}

interface Source {
  title: string;
  lines: Tokens[];
}

interface Bundle {
  states: State[];
  methods: Record<string, Bytecode>;
  sources: Record<string, Source>;
}

interface TimelineData {
  depth: number[];
  thread: number[];
  throws: number[];
  collections: number[];
}

interface Overview {
  length: number;
  first: number;
  last: number;
  notices: string[];
  ending: string;
  finalOutput: string;
  timeline: TimelineData;
  lang: string;
  theme: string;
  panes: string[];
  offered: string[];
  labels: Record<string, string>;
}

/** The nearest step that meets every condition given. `maxDepth` also keeps to one thread. */
interface Query {
  backward: boolean;
  maxDepth?: number;
  method?: string;
  pc?: number;
  source?: string;
  line?: number;
}

/** Asks for the step `index`, or for the one that `seek` finds from there. `known` lists the code already held. */
interface StepRequest {
  index: number;
  seek?: Query;
  panes: string[];
  unfolded: number;
  known: string[];
}

interface Provider {
  /** The bundle has no state if the search finds none. */
  fetch(request: StepRequest): Promise<Bundle>;
  /** Whether it can draw a step again with less folded away. */
  unfolds: boolean;
  shown?(index: number): void;
}

/** The part of anywidget's model that the viewer uses. */
interface WidgetModel {
  get(name: "step"): number;
  get(name: "_opening"): { overview: Overview; bundle: Bundle };
  set(name: "step", value: number): void;
  save_changes(): void;
  send(message: object): void;
  on(event: string, listener: (message: any) => void): void;
  off(event: string, listener: (message: any) => void): void;
}
