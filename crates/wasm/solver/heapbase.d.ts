/** A whole number in a reply: a number up to ±(2^53 - 1), and past that a string of its digits. */
export type Whole = number | string;

/** Piles, or text as the command reads it, such as `"14 11 5"`, `"10x10"` or `"10^18 5"`. */
export type Piles = Iterable<number | bigint | string> | string;

/** Whole numbers by name, or text such as `"s=2,t=1"`. */
export type NamedNumbers = Record<string, number | bigint | string> | string;

/** A built-in game such as `"nim"` or `"subtract:1,3,4"`, the name of a file in `games/`, or the text of a rule file. */
export type Game = string | { rules: string; name?: string };

export type Play = "normal" | "misere" | "score";
export type Metric = "margin" | "outcome" | "remoteness" | "grundy" | "lead";
export type Outcome = "win" | "loss" | "draw";
export type Side = "left" | "right";

export interface Watch {
  /** Aborting the signal rejects the promise with the signal's reason, and stops the work. */
  signal?: AbortSignal;
  /** Hears how long work stands, at most ten times a second. */
  onProgress?: (text: string) => void;
}

export interface Options extends Watch {
  /** The values of a rule file's parameters. */
  set?: NamedNumbers;
}

export interface SolveOptions extends Options {
  play?: Play;
  metric?: Metric;
  /** State that is not given has its value at the opening. */
  state?: NamedNumbers;
  turn?: Side;
  /** How long a search may take. By default a minute. */
  seconds?: number;
  /** Lists every move, even where that takes the reply past 1 MB. */
  moves?: boolean;
}

export interface ExplainOptions extends Options {
  /** The position whose moves are listed. By default a small position in which the rules apply. */
  piles?: Piles;
  state?: NamedNumbers;
  turn?: Side;
}

export interface ProveOptions extends Options {
  play?: Play;
  metric?: "outcome" | "grundy";
  /** Your own conjecture: a condition on the piles `a`, `b`, `c`, ... */
  losses?: string;
  numeration?: string;
  seconds?: number;
}

export interface QuotientOptions extends Options {
  toHeap?: number;
  seconds?: number;
}

/** An outcome, and the number of the answer's metric. In a move, the value is for the player who makes the move. */
export interface Value {
  outcome: Outcome;
  margin?: Whole;
  remoteness?: Whole;
  grundy?: Whole;
  lead?: Whole;
}

export interface Move extends Value {
  /** The counters taken from all piles together. */
  take: Whole;
  /** The counters by which the move raises the total. */
  add?: Whole;
  /** The piles left, in the order asked. */
  to: Whole[];
  /** In a row that closes up: the piles, with the emptied ones still in their places. */
  in_place?: Whole[];
  state?: Record<string, Whole>;
  turn?: Side;
  score?: Whole;
}

/** What `heapbase solve --json` prints. */
export interface Solution extends Value {
  game: string;
  play: Play;
  piles: Whole[];
  state?: Record<string, Whole>;
  turn?: Side;
  /** In a game with sides that is asked with no `turn`: whether Left, Right, the next or the previous player wins. */
  class?: "L" | "R" | "N" | "P";
  period?: { start: number; length: number };
  method: "theorem" | "induction" | "search" | "table";
  /** Best first. */
  winning: Move[];
  all_winning: boolean;
  /** Every move, best first, unless the moves are too many. */
  moves?: Move[];
}

/** What `heapbase solve --metric genus --json` prints. */
export interface Genus extends Pick<Solution, "game" | "play" | "piles" | "state" | "outcome" | "method"> {
  /** Such as `4^146`. */
  genus: string;
}

/** What `heapbase explain --json` prints. */
export interface Explanation {
  game: string;
  order: string;
  play: Play;
  /** A built-in game's rules. */
  words?: string;
  rules: { line: number; rule: string; words: string; names: { name: string; pile: boolean; range: string }[] }[];
  piles: Whole[];
  moves: { line?: number; words: string; to: Whole[] }[];
  conventions: string[];
}

/** What `heapbase prove --json` prints, with no `path`. */
export interface Proof {
  proved: boolean;
  game: string;
  piles: number;
  play: Play;
  metric: "outcome" | "grundy";
  numeration: string | null;
  states: number | null;
  /** Why there is no proof. */
  cause?: "out_of_reach" | "no_automaton" | "out_of_room" | "refuted" | "tested";
  reason?: string;
  tried?: { numeration: string; height: Whole }[];
  /** The least position that refutes `losses`, with its true outcome. */
  counterexample?: { piles: Whole[]; outcome: Outcome };
  /** The height to which a conjecture that no automaton can state was tested. */
  tested_to?: number;
  /** The result as the command prints it. */
  text: string;
}

/** What `heapbase quotient --json` prints, with no `path`. */
export interface Quotient {
  game: string;
  order: number;
  p_positions: number;
  /** The largest heap for which the quotient holds; null where a period is proved. */
  to_heap: number | null;
  period: number | null;
  preperiod: number | null;
  /** Why the work ended. */
  stop: string;
  /** The generators, the relations, the P-positions and the table of heaps, as the command prints them. */
  text: string;
}

export class HeapbaseError extends Error {
  constructor(trouble: { error: string; code: string });
  /** A stable name for the cause, such as `bad_rules`, `bad_position`, `too_large`, `unknown` or `crashed`. */
  code: string;
  /** Where a rule text is wrong, from 1. */
  line?: number;
  column?: number;
  /** Lines that may have been meant. */
  corrections?: string[];
}

/** Answers one question after another in a worker of its own, which starts with the first question. */
export class Solver {
  /** `memory` is the bytes that the solver plans for: by default 800 MB. The worker may take twice as much. */
  constructor(options?: { memory?: number });
  /** The value of a position, and its winning moves. */
  solve(game: Game, piles: Piles, options?: SolveOptions): Promise<Solution>;
  solve(game: Game, piles: Piles, options: Omit<SolveOptions, "metric"> & { metric: "genus" }): Promise<Genus>;
  /** How each rule was read. */
  explain(game: Game, options?: ExplainOptions): Promise<Explanation>;
  /** Looks for the pattern of so many piles, and proves it for every size. */
  prove(game: Game, piles: number, options?: ProveOptions): Promise<Proof>;
  /** The misère quotient of a game whose move replaces one heap by smaller heaps. */
  quotient(game: Game, options?: QuotientOptions): Promise<Quotient>;
  /** One of the explorer's own questions. Outside the compatibility promise. */
  ask(question: string, fields: Record<string, unknown>, watch?: Watch): Promise<any>;
  /** Frees the worker's memory, and fails the questions that have no answer yet. A later question starts a new worker. */
  close(): void;
}
